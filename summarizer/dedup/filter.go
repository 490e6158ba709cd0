package dedup

import (
	"log/slog"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DefaultThreshold is the [Ratio] from which two sentences count as the same wording.
const DefaultThreshold = 0.85

const (
	window = 50 // sentences that a Filter remembers
	// Shorter pieces are too short to tell; longer ones are matched exactly,
	// because the ratio can take cubic time.
	minRunes, maxRunes = 10, 1000
	loggedRunes        = 100
)

// Stats counts what a [Filter] has done.
type Stats struct {
	Sentences    int `json:"sentences"`     // compared
	Skipped      int `json:"skipped"`       // blank, punctuation only or under 10 characters
	Removed      int `json:"removed"`       // found to be repeats
	RemovedChars int `json:"removed_chars"` // their length
}

// Add returns the sum of s and t.
func (s Stats) Add(t Stats) Stats {
	return Stats{
		Sentences: s.Sentences + t.Sentences, Skipped: s.Skipped + t.Skipped,
		Removed: s.Removed + t.Removed, RemovedChars: s.RemovedChars + t.RemovedChars,
	}
}

// A Filter finds sentences that repeat the wording of one of the last 50 it
// has kept. It is not safe for concurrent use.
type Filter struct {
	threshold float64
	log       *slog.Logger
	recent    []sentence
	next      int // position of the next sentence
	stats     Stats
}

type sentence struct {
	position int
	group    string
	runes    []rune
	words    []string
	meaning  meaning
	decisive []term
}

// NewFilter returns a filter for which a [Ratio] at or above threshold, after
// folding case and white space, is a repeat. At 1 only exact matches are; a
// threshold outside 0 to 1 means [DefaultThreshold]. Each removal is written
// to log, which may be nil.
func NewFilter(threshold float64, log *slog.Logger) *Filter {
	if !(threshold >= 0 && threshold <= 1) {
		threshold = DefaultThreshold
	}
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	return &Filter{threshold: threshold, log: log}
}

// Stats returns the counts so far.
func (f *Filter) Stats() Stats { return f.stats }

// Repeats reports whether the finding repeats an earlier one, and which:
// positions count every sentence given to f, from 0. If the comparison fails,
// the finding is let through.
func (f *Filter) Repeats(finding Finding) (position int, ok bool) {
	s := sentence{position: f.next, group: finding.Group}
	f.next++
	defer func() {
		if err := recover(); err != nil {
			position, ok = 0, false
			slog.Warn("sentence filter failed; keeping the sentence", "error", err)
		}
	}()
	text := fold(finding.Text)
	if !substantial(text) {
		f.stats.Skipped++
		return 0, false
	}
	f.stats.Sentences++
	s.runes = []rune(text)
	s.words = words(text)
	s.meaning = understand(finding.Text)
	s.decisive = decisive(s.meaning.terms)
	match, score := f.closest(s)
	if match != nil {
		f.removed(finding.Text, score, match.position)
		return match.position, true
	}
	if len(f.recent) == window {
		f.recent = slices.Delete(f.recent, 0, 1)
	}
	f.recent = append(f.recent, s)
	return 0, false
}

// closest returns the remembered sentence that s repeats best, or nil.
func (f *Filter) closest(s sentence) (match *sentence, score float64) {
	var m *matcher
	for i := range f.recent {
		old := &f.recent[i]
		if old.group != s.group || !slices.Equal(old.decisive, s.decisive) {
			continue
		}
		if slices.Equal(old.runes, s.runes) {
			return old, 1
		}
		a, b := len(old.runes), len(s.runes)
		if max(a, b) > maxRunes || 2*float64(min(a, b))/float64(a+b) < f.threshold {
			continue
		}
		if m == nil {
			m = newMatcher(s.runes)
		}
		r := m.ratio(old.runes, f.threshold)
		if r >= f.threshold && r > score && !contrast(*old, s) && !f.swapsAWord(*old, s) {
			match, score = old, r
		}
	}
	return match, score
}

func (f *Filter) removed(text string, score float64, match int) {
	runes := []rune(strings.TrimSpace(text))
	shown := string(runes[:min(len(runes), loggedRunes)])
	f.log.Info("removed a repeated sentence", "text", shown, "score", score, "match", match)
	f.stats.Removed++
	f.stats.RemovedChars += len(runes)
}

func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
}

func substantial(text string) bool {
	return utf8.RuneCountInString(text) >= minRunes &&
		strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
