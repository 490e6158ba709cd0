package outing

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// takeApart returns a set's samples as they were recorded, and how they were mended.
func takeApart(set *streams.Set) (streams.Data, streams.Mending) {
	d, mending := set.Data()
	mending.Columns = map[streams.Key][]float64{}
	for k, mended := range d.Columns {
		if raw := set.Raw(k); &raw[0] != &mended[0] {
			d.Columns[k], mending.Columns[k] = raw, mended
		}
	}
	return d, mending
}

// putTogether undoes [takeApart].
func putTogether(d streams.Data, mending streams.Mending) (*streams.Set, error) {
	set, err := streams.New(d)
	if err != nil || len(mending.Columns)+len(mending.Aside)+len(mending.Bridged) == 0 {
		return set, err
	}
	return set.Mend(mending), nil
}

// cut returns the set of only a span's samples. Its time and distance count from its own start.
func cut(set *streams.Set, span streams.Span) (*streams.Set, error) {
	part := func(col []float64) []float64 {
		if len(col) <= span.Last {
			return nil
		}
		return slices.Clone(col[span.First : span.Last+1])
	}
	d, whole := takeApart(set)
	mending := streams.Mending{Columns: whole.Columns}
	for _, columns := range []map[streams.Key][]float64{d.Columns, mending.Columns} {
		for k, col := range columns {
			columns[k] = part(col)
		}
		rebase(columns[streams.Time])
		rebase(columns[streams.Distance])
	}
	d.Longitudes, d.Timer = part(d.Longitudes), part(d.Timer)
	for i, field := range d.Fields {
		d.Fields[i].Values = part(field.Values)
	}
	for _, aside := range whole.Aside {
		if left := aside.Intersect(span); left.Len() > 1 {
			mending.Aside = append(mending.Aside, within(left, span))
		}
	}
	for _, i := range whole.Bridged {
		if i > span.First && i <= span.Last {
			mending.Bridged = append(mending.Bridged, i-span.First)
		}
	}
	return putTogether(d, mending)
}

// within returns a part of a span with its samples counted from the span's start.
func within(part, span streams.Span) streams.Span {
	return streams.Span{First: part.First - span.First, Last: part.Last - span.First}
}

// rebase makes a counter start at 0.
func rebase(col []float64) {
	first := slices.IndexFunc(col, func(v float64) bool { return v >= 0 })
	if first < 0 {
		return
	}
	origin := col[first]
	for i := range col {
		col[i] = max(0, col[i]-origin)
	}
}
