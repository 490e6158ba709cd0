package summarizer

import (
	"context"

	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

// JudgeWith returns the judge that a summary by model would use.
func JudgeWith(model Model, claims Claims) dedup.Judge {
	return func(ctx context.Context, pairs []dedup.Pair) ([]dedup.Verdict, error) {
		p := &plan{Request: Request{Settings: Settings{Model: model}}, model: model.Info(), room: model.Info().Window / 2}
		return (&run{plan: p, claims: claims, slots: make(chan struct{}, 1)}).judge(ctx, pairs)
	}
}
