package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Names returns what some streams of a set are asked for by.
func Names(set *streams.Set, keys []streams.Key) []string {
	var names []string
	for _, k := range keys {
		names = append(names, set.Name(k))
	}
	return names
}

// MoreStreams says, within maxTokens, which streams a set has beyond Strava's and
// those that are shown, and which its file holds that are not read. It is empty if there are none.
func MoreStreams(set *streams.Set, shown []streams.Key, maxTokens int) string {
	recorded, derived := derive.Offered(set)
	names := Names(set, shown)
	more := slices.DeleteFunc(slices.Concat(recorded, derived), func(name string) bool {
		return slices.Contains(names, name)
	})
	more = joinSides(more)
	unread := joinSides(unreadNames(set))
	text, _ := format.FitCount(maxTokens, len(more)+len(unread), func(k int) string {
		return format.Lines(
			format.Labelled("➕ More streams, if named in keys or a query:", firstOf(more, k)),
			format.Labelled("In the file, but not read:", firstOf(unread, k-len(more))))
	})
	return text
}

// joinSides makes one name of a left and a right one: "left_/right_pco".
func joinSides(names []string) (joined []string) {
	for _, name := range names {
		left, isLeft := strings.CutPrefix(name, "left_")
		right, isRight := strings.CutPrefix(name, "right_")
		switch {
		case isLeft && slices.Contains(names, "right_"+left):
			joined = append(joined, "left_/right_"+left)
		case !isRight || !slices.Contains(names, "left_"+right):
			joined = append(joined, name)
		}
	}
	return joined
}

// firstOf lists the first k names, and counts the rest.
func firstOf(names []string, k int) string {
	k = max(0, min(k, len(names)))
	rest := TextIf(k < len(names), fmt.Sprint(len(names)-k, " unlisted"))
	return format.Commas(format.Commas(names[:k]...), rest)
}

// unreadNames returns the file's names for what is not read, quoted unless they are one plain word.
func unreadNames(set *streams.Set) (names []string) {
	const longest, letters = 40, "abcdefghijklmnopqrstuvwxyz0123456789_"
	undocumented := 0
	for _, name := range set.Unread() {
		isWord := name != "" && len(name) <= longest && strings.Trim(name, letters) == ""
		switch {
		case strings.HasPrefix(name, streams.Undocumented):
			undocumented++
		case isWord:
			names = append(names, name)
		default:
			names = append(names, format.Quote(name, longest/2))
		}
	}
	if undocumented > 0 {
		names = append(names, format.Plural(undocumented, "undocumented field", "undocumented fields"))
	}
	return names
}

// DerivedNotes says what derived streams rest on, a sentence to a line.
func DerivedNotes(found []derive.Stream, style units.Style) string {
	var notes []string
	for _, s := range found {
		if note := derivedNote(s, style); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return format.Lines(notes...)
}

func derivedNote(s derive.Stream, style units.Style) string {
	if s.Level == streams.PowerToWeight && s.Basis != nil {
		return "wkg is at " + Thresholds(s.Basis, style) + "."
	}
	if s.Model == (derive.Model{}) {
		return ""
	}
	var basis, overdrawn string
	if s.Basis != nil {
		basis = "takes " + Thresholds(s.Basis, style) + " for critical power and "
	}
	if s.Model.Assumed {
		basis = fmt.Sprintf("wbal %sassumes a W′ of %g kJ; to give both, write wbal(%.0fW,%gkJ).",
			basis, s.Model.Reserve, s.Model.CriticalPower, s.Model.Reserve)
	}
	if lowest, _ := s.Set.Extremes(s.Key, s.Set.All()); lowest >= 0 && s.Set.At(s.Key, lowest) < 0 {
		overdrawn = format.Warnings("The stream " + s.Name + " falls below zero: its critical power or W′ is too low")
	}
	return format.Lines(basis, overdrawn)
}

// KeyNames returns Strava's names for streams.
func KeyNames(keys []streams.Key) []string {
	var names []string
	for _, k := range keys {
		names = append(names, k.String())
	}
	return names
}
