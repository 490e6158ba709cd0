package summarizer

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

// maxVerdicts bounds the removals that a summary lists. The log has them all.
const maxVerdicts = 100

// distinct merges the entries that repeat another's meaning, then the sentences that repeat another's wording.
func (r *run) distinct(entries []entry) []entry {
	var kept []entry
	for _, e := range entries {
		container := slices.IndexFunc(kept, func(earlier entry) bool { return r.contains(earlier, e) })
		if container >= 0 {
			r.merge(&kept[container], e)
			continue
		}
		// One that contains earlier ones takes the place of the first of them.
		place := len(kept)
		for i, earlier := range slices.Backward(kept) {
			if r.contains(e, earlier) {
				r.merge(&e, earlier)
				kept = slices.Delete(kept, i, i+1)
				place = i
			}
		}
		kept = slices.Insert(kept, place, e)
	}
	return r.unrepeated(kept)
}

// contains reports whether a reader of a learns nothing from b.
func (r *run) contains(a, b entry) bool {
	if len(b.facts) == 0 || b.Worded && !a.Worded || !b.Worded && r.Threshold >= 1 {
		return false
	}
	for _, fact := range b.facts {
		told := func(own claim.Finding) bool {
			if a.Worded {
				return own.Contains(fact)
			}
			// A sentence of the model's tells no more than it asserts.
			lacksValue := own.Claim.Value.Digits == "" && fact.Claim.Value.Digits != ""
			lacksPlace := len(fact.Claim.At.Parts) > 0 && !slices.Equal(own.Claim.At.Spans(), fact.Claim.At.Spans())
			lacksSteps := fact.Claim.EveryStep && !own.Claim.EveryStep
			return own.Key() == fact.Key() && !lacksValue && !lacksPlace && !lacksSteps
		}
		if !slices.ContainsFunc(a.facts, told) {
			return false
		}
	}
	return true
}

// merge counts repeat as another sighting of into.
func (r *run) merge(into *entry, repeat entry) {
	reason := "is contained in another claim"
	if into.facts[0].Key() == repeat.facts[0].Key() {
		reason = "makes the same claim"
	}
	if repeat.Worded {
		r.result.Tally.Repeats++
	}
	slog.Info("removed a repeated claim", "text", format.Shorten(repeat.Text, loggedTokens), "reason", reason,
		"match", format.Shorten(into.Text, loggedTokens))
	r.record(into, repeat, reason)
}

func (r *run) record(into *entry, repeat entry, reason string) {
	into.Seen += repeat.Seen
	if len(r.result.Verdicts) < maxVerdicts {
		verdict := dedup.Verdict{Class: dedup.Duplicate, Confidence: dedup.High, Reason: reason, Action: dedup.Merge}
		r.result.Verdicts = append(r.result.Verdicts, Verdict{Finding: repeat.Text, Verdict: verdict, Match: into.Text})
	}
}

// unrepeated passes the model's own sentences through the similarity filter, which logs its removals.
func (r *run) unrepeated(entries []entry) []entry {
	filter := dedup.NewFilter(r.Threshold, slog.Default())
	var kept []entry
	var keptAt []int // for each sentence that the filter saw
	for _, e := range entries {
		if !e.Worded {
			match, repeats := filter.Repeats(dedup.Finding{Text: e.Text, Group: r.group(e)})
			keptAt = append(keptAt, len(kept))
			if repeats {
				r.record(&kept[keptAt[match]], e, "has the same wording")
				continue
			}
		}
		kept = append(kept, e)
	}
	r.result.Wording = r.result.Wording.Add(filter.Stats())
	return kept
}

// group sets apart the sentences that cannot repeat each other: an opinion and an
// observation, a right one and a wrong one, and those about different streams
// of a file's own, whose names the filter does not know.
func (r *run) group(e entry) string {
	group := fmt.Sprint(e.Kind == Advice || e.Kind == Cause, e.Status, e.Correction)
	text := strings.ReplaceAll(strings.ToLower(e.Text), " ", "_")
	for _, k := range r.workout.Keys {
		name := r.workout.StreamName(k)
		if !slices.Contains(streams.Keys(), k) && strings.Contains(text, name) {
			group += " " + name
		}
	}
	return group
}
