package dedup

import (
	"context"
	"slices"
)

// A Finding is one statement about an activity.
type Finding struct {
	Text string
	// Group holds what the caller knows beyond the text. Findings of
	// different groups never repeat each other.
	Group string
}

// A Class says how a finding stands to the others.
type Class string

// The classes. The test is whether a reader of one finding would learn
// anything from the other.
const (
	New       Class = "NEW"       // about something else
	Related   Class = "RELATED"   // another aspect of the same thing
	Duplicate Class = "DUPLICATE" // nothing to learn
)

// A Confidence says how sure a verdict is.
type Confidence string

// The levels of confidence.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// An Action is what to do with a finding.
type Action string

// The actions.
const (
	Keep   Action = "keep"
	Merge  Action = "merge"  // into its match
	Unsure Action = "unsure" // mention it apart from the others
)

// A Verdict classifies one finding.
type Verdict struct {
	Class      Class      `json:"class"`
	Confidence Confidence `json:"confidence"`
	Reason     string     `json:"reason"`
	// Match is the index of the finding that this one repeats or relates to,
	// or -1. The match of a merged finding is never merged itself.
	Match  int    `json:"match"`
	Action Action `json:"action"`
	// Judged is true if the verdict is the [Judge]'s and not the rules'.
	Judged bool `json:"judged,omitempty"`
}

// A Pair is two findings that the rules could not settle.
type Pair struct{ Earlier, Later string }

// A Judge classifies the later finding of each pair, and returns one verdict
// for each with its Class, Confidence and Reason set. A zero verdict abstains.
type Judge func(ctx context.Context, pairs []Pair) ([]Verdict, error)

// Classify returns a verdict for each finding. Rules settle the clear cases:
// the same statement in other words, a narrower statement that adds no figure
// (whichever comes first), and statements that differ in a figure, place,
// stream, direction or negation. The rest go to judge in one call. If judge is
// nil, abstains or fails, they are kept.
func Classify(ctx context.Context, findings []Finding, judge Judge) []Verdict {
	meanings := make([]meaning, len(findings))
	verdicts := make([]Verdict, len(findings))
	var kept, open []int
	for i, f := range findings {
		meanings[i] = understand(f.Text)
		peers := slices.DeleteFunc(slices.Clone(kept), func(k int) bool { return findings[k].Group != f.Group })
		verdicts[i] = byRules(meanings, peers, i)
		if verdicts[i].Action == Merge {
			continue
		}
		for _, k := range peers {
			if reason, ok := meanings[i].covers(meanings[k]); ok {
				verdicts[k] = Verdict{Class: Duplicate, Confidence: High, Reason: reason, Match: i, Action: Merge}
				const covers = "covers an earlier finding"
				verdicts[i] = Verdict{Class: Related, Confidence: High, Reason: covers, Match: k, Action: Keep}
			}
		}
		kept = slices.DeleteFunc(append(kept, i), func(k int) bool { return verdicts[k].Action == Merge })
	}
	for _, k := range kept {
		if verdicts[k].Confidence == Medium {
			open = append(open, k)
		}
	}
	if judge != nil && len(open) > 0 {
		consult(ctx, judge, findings, verdicts, open)
	}
	for i := range verdicts {
		for v := &verdicts[i]; v.Action == Merge && verdicts[v.Match].Action == Merge; {
			v.Match = verdicts[v.Match].Match
		}
	}
	return verdicts
}

// byRules holds finding i against its peers. A verdict of medium confidence is
// one that the rules leave open.
func byRules(meanings []meaning, peers []int, i int) Verdict {
	best := Verdict{Class: New, Confidence: High, Reason: "nothing like it came before", Match: -1, Action: Keep}
	bestScore := 0
	for _, k := range peers {
		if reason, ok := meanings[k].covers(meanings[i]); ok {
			return Verdict{Class: Duplicate, Confidence: High, Reason: reason, Match: k, Action: Merge}
		}
		c, reason, settled := relate(meanings[k], meanings[i])
		if c == New {
			continue
		}
		v := Verdict{Class: c, Confidence: High, Reason: reason, Match: k, Action: Keep}
		score := len(meanings[i].set) - len(meanings[i].beyond(meanings[k]))
		if !settled {
			v.Confidence = Medium
			score += len(meanings[i].set) // an open question outranks every settled one
		}
		if score > bestScore {
			best, bestScore = v, score
		}
	}
	return best
}

// consult replaces the open verdicts by the judge's.
func consult(ctx context.Context, judge Judge, findings []Finding, verdicts []Verdict, open []int) {
	open = slices.DeleteFunc(open, func(i int) bool { return verdicts[verdicts[i].Match].Action == Merge })
	pairs := make([]Pair, len(open))
	for n, i := range open {
		pairs[n] = Pair{findings[verdicts[i].Match].Text, findings[i].Text}
	}
	if len(pairs) == 0 {
		return
	}
	answers, err := judge(ctx, pairs)
	if err != nil || len(answers) != len(pairs) {
		return
	}
	for n, v := range answers {
		classified := slices.Contains([]Class{New, Related, Duplicate}, v.Class)
		rated := slices.Contains([]Confidence{High, Medium, Low}, v.Confidence)
		if !classified || !rated {
			continue
		}
		v.Match = verdicts[open[n]].Match
		v.Action = Keep
		v.Judged = true
		if v.Confidence == Low {
			v.Action = Unsure
		} else if v.Class == Duplicate {
			v.Action = Merge
		}
		verdicts[open[n]] = v
	}
}
