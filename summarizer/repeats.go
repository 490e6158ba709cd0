package summarizer

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

// maxEarlyVerdicts bounds the verdicts kept from before the last level.
const maxEarlyVerdicts = 100

func (r *run) filter() *dedup.Filter { return dedup.NewFilter(r.Threshold, slog.Default()) }

func (r *run) count(filter *dedup.Filter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Wording = r.result.Wording.Add(filter.Stats())
}

// unrepeated returns prose without its repeated sentences.
func (r *run) unrepeated(prose string) string {
	filter := r.filter()
	defer r.count(filter)
	return filter.Text(prose)
}

// compared returns a finding as dedup sees it. Advice never repeats an
// observation, nor a wrong figure a right one.
func compared(f Finding) dedup.Finding {
	group := fmt.Sprint(f.Kind == Advice)
	for _, figure := range f.Figures {
		if figure.Status == Contradicted {
			group += fmt.Sprint(" ", figure.Actual)
		}
	}
	return dedup.Finding{Text: f.Text, Group: group}
}

// absorb counts repeat as another sighting of f, unless that would stretch the
// figures of f over a span for which they were never stated.
func (f *Finding) absorb(repeat Finding) bool {
	elsewhere := slices.DeleteFunc(slices.Clone(repeat.Spans), func(sp streams.Span) bool {
		return slices.ContainsFunc(f.Spans, func(own streams.Span) bool { return own.Intersect(sp) == sp })
	})
	if len(elsewhere) > 0 && len(f.Figures) > len(repeat.Figures) {
		return false
	}
	f.Seen += repeat.Seen
	f.Spans = slices.Concat(f.Spans, elsewhere)
	slices.SortFunc(f.Spans, func(a, b streams.Span) int { return a.First - b.First })
	return true
}

// distinct merges the findings that repeat wording, then those that repeat
// meaning. Only for the last level is the model asked about unclear pairs.
func (r *run) distinct(ctx context.Context, findings []Finding, last bool) []Finding {
	filter := r.filter()
	defer r.count(filter)
	var kept []Finding
	keptAt := map[int]int{}
	for i, f := range findings {
		match, repeats := filter.Repeats(compared(f))
		if k, ok := keptAt[match]; !repeats || !ok || !kept[k].absorb(f) {
			keptAt[i], kept = len(kept), append(kept, f)
		}
	}
	if r.Threshold >= 1 {
		return kept
	}
	var judge dedup.Judge
	if last {
		judge = r.judge
	}
	texts := make([]dedup.Finding, len(kept))
	for i, f := range kept {
		texts[i] = compared(f)
	}
	verdicts := dedup.Classify(ctx, texts, judge)
	for i, v := range verdicts {
		if v.Action == dedup.Merge && !kept[v.Match].absorb(kept[i]) {
			v = dedup.Verdict{Class: dedup.Related, Confidence: dedup.High, Reason: "is about another span", Match: v.Match, Action: dedup.Keep}
			verdicts[i] = v
		}
		kept[i].Unsure = v.Action == dedup.Unsure
		if last || v.Action == dedup.Merge && len(r.result.Verdicts) < maxEarlyVerdicts {
			record := Verdict{Finding: kept[i].Text, Verdict: v}
			if v.Match >= 0 {
				record.Match = kept[v.Match].Text
			}
			r.result.Verdicts = append(r.result.Verdicts, record)
		}
	}
	var out []Finding
	for i, f := range kept {
		if verdicts[i].Action != dedup.Merge {
			out = append(out, f)
		}
	}
	return out
}

// inherit gives the findings of a merge what is known of the sources that they
// restate: how often they were seen and, for a plain copy, where.
func (r *run) inherit(ctx context.Context, findings, sources []Finding) {
	var texts []dedup.Finding
	for _, f := range slices.Concat(sources, findings) {
		texts = append(texts, compared(f))
	}
	verdicts := dedup.Classify(ctx, texts, nil)[len(sources):]
	for i, f := range findings {
		copies := slices.DeleteFunc(slices.Clone(sources), func(source Finding) bool {
			return source.Text != f.Text || f.placed && !slices.Contains(source.Spans, f.Spans[0])
		})
		switch v := verdicts[i]; {
		case len(copies) > 0 && !f.placed && !copies[0].confirmed() && (f.confirmed() || len(copies) > 1 && len(f.Figures) > 0):
			// It is about the whole, so its own check stands, not that of one chunk.
			findings[i].Seen = 0
			for _, source := range copies {
				findings[i].Seen += source.Seen
			}
		case len(copies) > 0:
			findings[i] = copies[0]
			findings[i].Kind = f.Kind
		case v.Action == dedup.Merge && v.Match < len(sources):
			findings[i].Seen = sources[v.Match].Seen
		}
	}
}

// confirmed reports whether f has figures, and the data confirms them all.
func (f *Finding) confirmed() bool {
	return len(f.Figures) > 0 && !slices.ContainsFunc(f.Figures, func(figure Figure) bool { return figure.Status != Confirmed })
}
