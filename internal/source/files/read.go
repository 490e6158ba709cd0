package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/csvfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A summary is what the index keeps of one file. Change readerVersion with it.
type summary struct {
	Legs    []leg  `json:",omitempty"`
	Problem string `json:",omitempty"` // why it cannot be read
	Foreign bool   `json:",omitempty"` // and that is no fault: it is some other kind of file

	key       string // of the job
	transient bool   // the problem may pass without the file changing
	bug       bool   // the problem is a bug, so only another version of the program can help
}

// A leg is one activity of a file, as the file alone describes it.
type leg struct {
	Activity *activity.Activity // without laps
	Zoned    bool               `json:",omitempty"` // the file names the zone of Start
	Facts    outing.Facts
	Power    bool `json:",omitempty"` // from a meter
	Digest   int  `json:",omitempty"` // the length of digest

	digest []byte
}

// read returns a file's summary, without digests, and its recordings.
func (p *plan) read(ctx context.Context, j *job) (s *summary, recordings []*activity.Recording) {
	s = &summary{key: j.key}
	recordings, err := p.decode(ctx, j)
	if err != nil {
		expected := j.rows != nil || p.single
		s.Problem, s.transient = cause(err), mayPass(err)
		switch {
		case errors.Is(err, track.ErrNoActivity):
			s.Foreign = !expected
		case errors.Is(err, activityfile.ErrOtherFormat) || errors.Is(err, activityfile.ErrEmpty):
			s.Foreign = !expected && !slices.Contains([]string{".fit", ".gpx", ".tcx"}, path.Ext(fold(j.name)))
		}
		return s, nil
	}
	for _, rec := range recordings {
		a := *rec.Activity
		a.Laps, a.Pool = nil, nil
		l := leg{Activity: &a, Zoned: a.Start.Location() != time.UTC, Facts: outing.FactsOf(rec)}
		l.Facts.Version = j.key
		l.Power = rec.Set != nil && rec.Set.Has(streams.Power)
		s.Legs = append(s.Legs, l)
	}
	return s, recordings
}

// mayPass reports whether a failure is the disk's, and not the content's.
func mayPass(err error) bool { return errors.As(err, new(*fs.PathError)) }

func (p *plan) decode(ctx context.Context, j *job) ([]*activity.Recording, error) {
	tracks, err := p.tracks(ctx, j.entry)
	if err != nil {
		return nil, err
	}
	own := make([]*activity.Activity, len(tracks))
	for i, t := range tracks {
		own[i] = &t.Activity
		t.Activity.Sport = cmp.Or(t.Activity.Sport, sportname.InTitle[activity.Sport](path.Base(j.name)))
	}
	// The sport decides how samples are checked, and athletes correct it on Strava.
	for _, row := range j.rows {
		if a := own[legOf(row, own)]; row.KnownSport && len(own) == 1 || a.Sport == "" {
			a.Sport = row.Sport
		}
	}
	if len(j.rows) == 1 && len(tracks) == 1 {
		tracks[0].Listed = j.rows[0].Listed()
	}
	recordings := make([]*activity.Recording, len(tracks))
	for i, t := range tracks {
		recordings[i], err = t.Recording()
		if err != nil {
			return nil, err
		}
	}
	return recordings, nil
}

// legOf returns the leg that a row describes: the one that starts nearest to it.
func legOf(row *csvfile.Row, legs []*activity.Activity) (best int) {
	off := func(a *activity.Activity) time.Duration { return a.Start.Sub(row.Start).Abs() }
	for i, a := range legs {
		if !row.Start.IsZero() && off(a) < off(legs[best]) {
			best = i
		}
	}
	return best
}
