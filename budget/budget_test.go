package budget_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

func ExampleEstimate() {
	fmt.Println(budget.Estimate("680,5214,112.4"), budget.Estimate("heart rate"))
	// Output: 14 4
}

func TestNeverBelowRealTokenizers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows, bytes, words []byte
	for i := range 200 {
		rows = fmt.Appendf(rows, "%d,%.1f,%.6f,%d,,-%.1f\n",
			i, 7.3*float64(i), 50*random.Float64(), 90+random.IntN(90), random.Float64())
		bytes = append(bytes, byte(random.Uint32()))
		for range 1 + random.IntN(12) {
			words = append(words, byte('a'+random.IntN(26)))
		}
		words = append(words, ' ')
	}
	cl100k := codec.NewCl100kBase()
	for name, text := range map[string]string{
		"rows":         string(rows),
		"cursor":       base64.RawURLEncoding.EncodeToString(bytes),
		"random words": string(words),
		"report":       "❤️ Heart rate (bpm): avg 148, min 92 at 0:00:04\n   ⚠️ No signal 1:12:05–1:12:45 · 4:30 /km ↑",
		"Finnish":      "Sunnuntaiaamun pitkä pyöräilylenkki järven ympäri, vastatuuleen",
		"Polish":       "Szybki bieg przez Szczebrzeszyn, źle się czułem",
		"Japanese":     "朝のランニング、多摩川沿いを二十キロ",
		"emojis":       strings.Repeat("🚴‍♀️🏔️🥵", 20),
		"padding":      "a" + strings.Repeat(" ", 300) + "1\t\t\n\n\n",
	} {
		// Some tokenizers spend a token on every digit: count the rest, and add those.
		var digits int
		rest := strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' {
				digits++
				return -1
			}
			return r
		}, text)
		old, err := cl100k.Count(text)
		if err != nil {
			t.Fatal(err)
		}
		want := max(testenv.Tokens(t, text), old, digits+testenv.Tokens(t, rest))
		if got := budget.Estimate(text); got < want {
			t.Errorf("%s: estimate %d is below the real %d", name, got, want)
		}
	}
}

func TestImage(t *testing.T) {
	if got := budget.Image(1000, 751); got != 1002 {
		t.Errorf("Image = %d, want 1002", got)
	}
}

func BenchmarkEstimate(b *testing.B) {
	text := strings.Repeat("680,5214,112.4,141,233\nHeart rate ❤️ avg 148\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		budget.Estimate(text)
	}
}
