package summarizer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

const judgeInstructions = `You compare pairs of findings about one workout. For each pair ask: would someone who has read A learn anything from B?
DUPLICATE: no. B says the same in other words, or is a narrower case that adds no figure.
RELATED: yes. B is another aspect, place, direction or cause of the same thing.
NEW: yes. B is about something else.
Answer in JSON only, one verdict for each pair:
{"verdicts":[{"pair":1,"reason":"a few words","class":"NEW, DUPLICATE or RELATED","confidence":"high, medium or low"}]}`

const verdictSchema = `{"type":"object","additionalProperties":false,"required":["verdicts"],"properties":{"verdicts":{"type":"array","minItems":%[1]d,"maxItems":%[1]d,"items":{
"type":"object","additionalProperties":false,"required":["pair","reason","class","confidence"],"properties":{
"pair":{"type":"integer"},"reason":{"type":"string"},"class":{"type":"string","enum":["NEW","DUPLICATE","RELATED"]},
"confidence":{"type":"string","enum":["high","medium","low"]}}}}}}`

const verdictTokens = 70

// controls are pairs with known answers, the first a duplicate and the second
// not. They are put to the judge with the others, and a model that gets one
// wrong is not believed: the smallest give the same verdict for everything.
var controls = []dedup.Pair{
	{Earlier: "The road was wet.", Later: "The road surface was not dry."},
	{Earlier: "Speed fell into the wind.", Later: "Speed fell in the town traffic."},
}

// judge is the [dedup.Judge] that asks the model. It abstains on the pairs
// that do not fit one call.
func (r *run) judge(ctx context.Context, pairs []dedup.Pair) ([]dedup.Verdict, error) {
	all := slices.Concat(controls, pairs)
	user, n := format.FitCount(r.room, min(len(all), r.model.Window/4/verdictTokens, 40), func(n int) string {
		var b strings.Builder
		for i, p := range all[:n] {
			fmt.Fprintf(&b, "Pair %d\nA: %s\nB: %s\n\n", i+1, p.Earlier, p.Later)
		}
		return b.String()
	})
	if n <= len(controls) {
		return nil, ErrOverflow
	}
	var text string
	call := Call{System: judgeInstructions, User: user, MaxTokens: n * verdictTokens, Schema: fmt.Sprintf(verdictSchema, n)}
	err := r.each(ctx, 1, func(int) (err error) {
		text, err = r.ask(ctx, call, func(string) bool { return true })
		return err
	})[0]
	verdicts := make([]dedup.Verdict, len(all))
	for _, o := range objects(text, "class") {
		if i := int(o.Get("pair").Int()) - 1; i >= 0 && i < n {
			verdicts[i] = dedup.Verdict{
				Class:      dedup.Class(strings.ToUpper(o.Get("class").String())),
				Confidence: dedup.Confidence(strings.ToLower(o.Get("confidence").String())),
				Reason:     oneLine(o.Get("reason").String()),
			}
		}
	}
	if second := verdicts[1].Class; err == nil && (verdicts[0].Class != dedup.Duplicate || second != dedup.Related && second != dedup.New) {
		err = errors.New("the model misjudged a control pair")
	}
	if err != nil {
		slog.Info("keeping the findings that may be repeats", "cause", err)
		return nil, err
	}
	return verdicts[len(controls):], nil
}
