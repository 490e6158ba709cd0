// Package fit makes a text fit a budget of tokens.
package fit

// MinBudget is the least budget that a reply can be planned for.
const MinBudget = 1000

// A Cut is one way to shorten a text: by lowering a level that the text is
// rendered from, such as the number of rows in a table, down to Least.
type Cut struct {
	Level *int
	Least int
}

// Lower returns the cut that lowers a level down to least.
func Lower(level *int, least int) Cut { return Cut{level, least} }

// Text returns the fullest text that costs at most maxTokens.
//
// The levels start at their fullest, and the cuts are made in order, so what
// matters least is listed first. One level may be cut several times. Once the
// text fits, the earlier cuts get back whatever room is left, the last of them
// first. If the text is too long even after every cut, its end is dropped.
func Text(maxTokens int, render func() string, cuts ...Cut) string {
	text := render()
	var before []int // the level of each cut that was made
	for _, cut := range cuts {
		if Fits(text, maxTokens) {
			break
		}
		before = append(before, *cut.Level)
		*cut.Level = min(*cut.Level, cut.Least)
		text = render()
	}
	if !Fits(text, maxTokens) {
		return Shorten(text, maxTokens)
	}
	for i := len(before) - 1; i >= 0; i-- {
		text = raise(maxTokens, render, cuts[i].Level, before[i])
	}
	return text
}

// raise sets a level as high as fits, up to most, and returns the text.
func raise(maxTokens int, render func() string, level *int, most int) string {
	least := *level
	text, steps := Count(maxTokens, max(0, most-least), func(steps int) string {
		*level = least + steps
		return render()
	})
	*level = least + steps
	return text
}
