package track

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/streams"
)

// The most names that are kept of streams that were not read, and the most bytes of each.
const maxUnread, maxUnreadName = 100, 255

// Declare returns the column of a stream that the file itself names, which is
// new unless the same title and unit were declared before. It reports false
// once there are [streams.MaxFields].
func (s *Samples) Declare(title, unit string) (streams.Key, bool) {
	i := slices.IndexFunc(s.fields, func(f streams.Field) bool { return f.Title == title && f.Unit == unit })
	if i >= 0 {
		return streams.FieldKey(i), true
	}
	if len(s.fields) == streams.MaxFields {
		return 0, false
	}
	s.fields = append(s.fields, streams.Field{Title: title, Unit: unit})
	return streams.FieldKey(len(s.fields) - 1), true
}

// Skip notes the name of a stream that the file holds and the reader leaves out.
func (s *Samples) Skip(name string) {
	name = plaintext.Clip(name, maxUnreadName)
	if len(s.unread) < maxUnread && !slices.Contains(s.unread, name) {
		s.unread = append(s.unread, name)
	}
}

// addFurther hands over the columns beyond Strava's. One that holds only zeros
// comes from a sensor that was not worn.
func (s *Samples) addFurther(d *streams.Data) {
	for _, k := range streams.FurtherKeys() {
		if s.hasReadings(k) {
			d.Columns[k] = s.Column(k)
		}
	}
	for i, f := range s.fields {
		if k := streams.FieldKey(i); s.hasReadings(k) {
			f.Values = s.Column(k)
			d.Fields = append(d.Fields, f)
		}
	}
	d.Unread = s.unread
}
