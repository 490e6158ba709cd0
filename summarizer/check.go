package summarizer

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/summary/brief"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/internal/summary/prose"
	"github.com/mcp-strava/mcp-strava/streams"
)

// loggedTokens bounds a model's words in the log.
const loggedTokens = 100

// An entry is a finding with what the data showed of it.
type entry struct {
	Finding
	facts []claim.Finding // of a claim, or of a sentence that is confirmed
}

func findingsOf(entries []entry) []Finding {
	var findings []Finding
	for _, e := range entries {
		findings = append(findings, e.Finding)
	}
	return findings
}

// check holds an answer against the data. The model was looking at the span about.
// A sentence that names no place is read in the context unplaced, or a vaguer one.
func (r *run) check(answer string, about streams.Span, unplaced prose.Context) []entry {
	var entries []entry
	for _, s := range r.parse(answer) {
		if !s.claim.Exists() {
			s.context = max(s.context, unplaced)
			entries = append(entries, r.checkSentence(s, about))
			continue
		}
		if e, ok := r.checkClaim(s); ok {
			entries = append(entries, e)
		}
	}
	return entries
}

// checkClaim returns the server's words for a claim, or false if it is dropped.
func (r *run) checkClaim(s statement) (entry, bool) {
	made := oneLine(s.claim.Raw, loggedTokens)
	c, err := brief.ReadClaim(r.workout, s.claim)
	var f claim.Finding
	if err == nil {
		f, err = r.workout.Evaluate(c)
	}
	if err != nil || f.Absent {
		r.result.Tally.Dropped++
		slog.Info("dropped a claim", "claim", made, "error", err, "found", f.Text)
		return entry{}, false
	}
	e := entry{facts: []claim.Finding{f}}
	e.Finding = Finding{Kind: Pattern, Text: f.Text, Spans: f.Claim.Over.Spans(), Seen: 1}
	e.Status, e.Worded = Confirmed, true
	if slices.Contains([]claim.Kind{claim.Level, claim.Extreme, claim.Event}, c.Kind) {
		e.Kind = Insight
	}
	if f.Truth == claim.Holds {
		r.result.Tally.Confirmed++
	} else {
		e.Status = Corrected
		r.result.Tally.Corrected++
		slog.Info("corrected a claim", "claim", made, "found", f.Text)
	}
	return e, true
}

var pastTense = lazyRegexp(`(?i)\b(?:was|were|had|averaged|peaked|reached|rose|fell|dropped|slowed)\b`)

var statuses = map[claim.Truth]Status{claim.Holds: Confirmed, claim.Unclear: Unchecked, claim.Refuted: Contradicted}

// checkSentence holds a sentence of the model's own against the data.
func (p *plan) checkSentence(s statement, about streams.Span) entry {
	v := prose.Judge(p.workout, s.text, s.context)
	if s.kind == Advice && !pastTense().MatchString(s.text) { // a target, not a claim
		v.Truth, v.Checks = claim.Unclear, nil
	}
	e := entry{Finding: Finding{Kind: s.kind, Text: s.text, Spans: []streams.Span{about}, Seen: 1}}
	e.Status = statuses[v.Truth]
	if len(v.Checks) > 0 && v.Truth != claim.Unclear {
		e.Spans = v.Checks[0].Claim.Over.Spans()
	}
	var corrections []string
	for _, check := range v.Checks {
		if v.Truth == claim.Holds {
			e.facts = append(e.facts, check.Finding)
		}
		if check.Truth == claim.Refuted && !slices.Contains(corrections, check.Text) {
			corrections = append(corrections, check.Text)
		}
	}
	e.Correction = format.Shorten(strings.Join(corrections, " "), maxStatementTokens)
	for _, end := range v.Numbers {
		e.Figures = append(e.Figures, figureAt(v, end))
	}
	return e
}

var statistics = map[*figure.Def]string{figure.Avg: "mean", figure.Percentile: "median"}

// figureAt returns the figure that ends at an offset. It is confirmed only with
// its whole sentence, and checked only if it is a statistic of one span.
func figureAt(v prose.Verdict, end int) Figure {
	unchecked := Figure{End: end, Status: Unchecked}
	i := slices.IndexFunc(v.Checks, func(check prose.Check) bool { return check.End == end })
	if i < 0 || v.Truth == claim.Unclear || v.Checks[i].Truth != v.Truth {
		return unchecked
	}
	c := v.Checks[i].Claim
	statistic := statistics[c.Figure.Def]
	if c.Kind == claim.Extreme {
		statistic = map[claim.Predicate]string{claim.Highest: "max", claim.Lowest: "min"}[c.Says]
	}
	if statistic == "" || len(c.Over.Parts) > 1 || c.Kind != claim.Level && c.Kind != claim.Extreme {
		return unchecked
	}
	return Figure{end, statuses[v.Truth], c.Figure.Stream, statistic, c.Over.Parts[0].Span, v.Checks[i].Value}
}
