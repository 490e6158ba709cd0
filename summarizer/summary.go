package summarizer

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
	"github.com/mcp-strava/mcp-strava/units"
)

// Settings say which model summarizes, and within what limits.
type Settings struct {
	Model Model
	// MaxInputTokens is the most that one summary may send to the model, by
	// the budget package's estimate; 0 for no limit.
	MaxInputTokens int
	// Threshold is the similarity from which a sentence is a repeat, usually
	// [dedup.DefaultThreshold]. At 1 only exact repeats are merged.
	Threshold float64
}

// A Request asks a question about some streams of a recording. Two requests
// are identical if they would send the same data and prompt to the same model.
type Request struct {
	Settings
	Recording *activity.Recording
	Span      streams.Span
	Keys      []streams.Key
	Style     units.Style
	Prompt    string

	// ReplyTokens caps the output of a call.
	ReplyTokens int
	// Regenerate discards a stored summary and pays for a new one.
	Regenerate bool
	// Deadline, if set, is when to return an [*UnfinishedError].
	Deadline time.Time
	// Progress, if set, is called while the request waits.
	Progress func(Progress)
}

// A Summary is the model's checked answer. It may be shared: treat it as read-only.
type Summary struct {
	Findings []Finding
	Model    string
	Samples  int            // that the model read
	Missing  []streams.Span // that it did not, in a summary that comes with an error
	Usage    Usage          // of all calls, those kept from earlier attempts included
	Warnings []string       // sentences
	Stored   bool           `json:"-"` // made by an earlier request

	Tally    Tally
	Wording  dedup.Stats
	Verdicts []Verdict // one for each repeat that was removed
}

// A Tally counts what became of the model's claims.
type Tally struct {
	Confirmed int `json:"confirmed"`
	Corrected int `json:"corrected"` // the data shows something else, which the finding says
	Dropped   int `json:"dropped"`   // about something that the data does not have
	Repeats   int `json:"repeats"`   // of those confirmed or corrected, the ones that were merged
}

// A Kind is a kind of finding.
type Kind string

// The kinds.
const (
	Insight Kind = "insight"
	Pattern Kind = "pattern"
	Advice  Kind = "advice" // an opinion
	Cause   Kind = "cause"  // an opinion
)

// A Finding is a claim of the model's in the server's words, or a sentence in its own.
type Finding struct {
	Kind    Kind
	Text    string         // one line, free of markers
	Figures []Figure       // the values in a sentence of the model's, in the order of Text
	Spans   []streams.Span // what it is about
	Seen    int            // how often
	Unsure  bool           // always false; kept for programs that read it

	// Status is Confirmed only if everything that was asserted has been checked.
	Status Status
	// Worded is true if the server wrote Text, which then holds whatever the Status.
	Worded bool
	// Correction is what the data shows in place of a contradicted sentence.
	Correction string
}

// A Status is the outcome of holding a finding or a figure against the samples.
type Status string

// The statuses.
const (
	Confirmed    Status = "confirmed"
	Corrected    Status = "corrected" // of a claim that did not hold as it was made
	Contradicted Status = "contradicted"
	Unchecked    Status = "unchecked"
)

// A Figure is a measured value in a finding's text. Unless it is unchecked, it
// was compared with Actual, a statistic of a stream over a span, in stored units.
type Figure struct {
	End       int // the offset in the text just after it
	Status    Status
	Key       streams.Key
	Statistic string // mean, median, min or max
	Span      streams.Span
	Actual    float64
}

// Truth says what the samples give in place of a contradicted figure, such as
// "mean power in 0:10:00–0:20:00 is 231 W".
func (f Figure) Truth(set *streams.Set, style units.Style) string {
	info := f.Key.Info(style.Gait)
	if f.Key.Own() {
		info = set.Info(f.Key)
	}
	statistic := f.Statistic
	ofPace := map[string]string{"max": "fastest", "min": "slowest"}[statistic]
	if ofPace != "" && info.Quantity == units.Pace {
		statistic = ofPace
	}
	return fmt.Sprintf("%s %s in %s is %s", statistic, strings.ToLower(info.Label),
		format.Period(set, f.Span, style), style.Format(info.Quantity, f.Actual))
}

// A Verdict says what was done with a finding, and why.
type Verdict struct {
	Finding string `json:"finding"`
	dedup.Verdict
	Match string `json:"match,omitempty"` // the text of the matching finding
}

// Progress is how far a summary is.
type Progress struct {
	Stage       string // in words
	Done, Total int    // steps of the whole summary
}

// An UnfinishedError says that the deadline came first. The work goes on, and
// the same request collects it.
type UnfinishedError struct{ Progress }

func (e *UnfinishedError) Error() string { return "the summary is not finished: " + e.Stage }

// A TooLargeError says that a request was refused before any call, for passing
// [Settings.MaxInputTokens].
type TooLargeError struct{ Tokens, Limit int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the summary would send about %s tokens to the model, and the limit is %s",
		units.Count(e.Tokens), units.Count(e.Limit))
}
