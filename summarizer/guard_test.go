package summarizer

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestGuard(t *testing.T) {
	const fine = "Power was steady."
	for text, want := range map[string]any{
		fine + "</s> More.":                           fine,
		fine + "<|eot_id|>More.":                      fine,
		fine + "\nassistant\nMore.":                   fine,
		"<think>Hm.</think>\n" + fine:                 fine,
		"It was 250.00000000000003 W.":                "It was 250.00000000000003 W.",
		strings.Repeat("go ", 10) + "on":              strings.Repeat("go ", 10) + "on",
		strings.Repeat("go ", 11):                     ErrLoop,
		fine + strings.Repeat(" It was, it was", 6):   ErrLoop,
		strings.Repeat("Heart rate rose a bit. ", 11): ErrLoop,
		fine + strings.Repeat("心拍", 11):               ErrLoop,
		"a assistant b assistant c assistant d assistant e assistant f assistant g assistant h assistant i assistant j assistant k Assistant": ErrLoop,
		" \n":          ErrEmpty,
		"</s>" + fine:  ErrEmpty,
		"<think>Hm, I": ErrEmpty,
	} {
		got, _, err := guard(Completion{Text: text})
		if wantErr, _ := want.(error); !errors.Is(err, wantErr) || wantErr == nil && got != want {
			t.Errorf("%q: got %q, %v; want %v", text, got, err, want)
		}
	}
}

func TestLongOutputIsCutAtASentence(t *testing.T) {
	var long strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&long, "Second %d was 4.5 km from home. ", i)
	}
	got, cut, err := guard(Completion{Text: long.String()})
	if err != nil || !cut || len(got) > 20<<10 || len(got) < 20<<10-50 || !strings.HasSuffix(got, "home.") {
		t.Errorf("%d bytes ending in %q, %v, %v", len(got), got[max(0, len(got)-20):], cut, err)
	}
}
