// Package budget estimates what a text or an image costs a model in tokens.
//
// The estimate is an upper bound, not a guess at the middle: a reply that is
// cut by its host misleads, while one that is a little short only takes
// another call. The usual "four characters a token" is 2.5 to 3.9 times too
// low on rows of numbers, and some tokenizers spend a token on every digit.
package budget

// Estimate returns an upper bound on the tokens in text, in one pass:
//
//   - an ASCII digit, punctuation mark or control character costs 1, and any
//     other character its length in UTF-8 bytes;
//   - a run of n ASCII letters costs ⌈n/2.5⌉ if it looks like a word, and n if
//     it looks like code: longer than 16, with a capital after its first
//     letter, touching a digit, or holding five consonants in a row;
//   - a run of n spaces costs ⌈(n-1)/4⌉, plus 1 unless a letter follows.
//
// Texts that are joined at a line break cost the sum of their estimates.
func Estimate(text string) int {
	cost := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c > ' ' && c < 'A': // digits and their punctuation, which most text is
			start := i
			for i++; i < len(text) && text[i]-'!' < 'A'-'!'; {
				i++
			}
			cost += i - start
		case isLetter(c):
			end, n := letters(text, i)
			cost += n
			i = end
		case c == ' ':
			start := i
			for i < len(text) && text[i] == ' ' {
				i++
			}
			cost += (i - start + 2) / 4
			if i == len(text) || !isLetter(text[i]) {
				cost++
			}
		default:
			cost++
			i++
		}
	}
	return cost
}

// letters returns the end and the cost of the run of letters at text[start].
func letters(text string, start int) (end, cost int) {
	code := start > 0 && isDigit(text[start-1])
	consonants := 0
	for end = start; end < len(text) && isLetter(text[end]); end++ {
		consonants++
		switch text[end] | lowerCase {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			consonants = 0
		}
		code = code || consonants >= 5 || end > start && text[end] < 'a'
	}
	n := end - start
	if code || n > 16 || end < len(text) && isDigit(text[end]) {
		return end, n
	}
	return end, (2*n + 4) / 5
}

// lowerCase is the bit that turns an ASCII capital into its small letter.
const lowerCase = 0x20

func isLetter(c byte) bool { return (c|lowerCase)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }

// Image returns the tokens that an image of this size costs: ⌈width × height / 750⌉.
func Image(width, height int) int { return (width*height + 749) / 750 }
