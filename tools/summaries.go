package tools

import (
	"cmp"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/render/samples"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

// Summaries is what get_streams needs for mode=summary. Without a Model, the
// server answers from its own findings.
type Summaries struct {
	*summarizer.Summarizer
	summarizer.Settings
	// Unusable, if not nil, is why the model that was set up cannot be used.
	Unusable error
	// Wait is how long after its start a call says that it is unfinished; 0 for
	// 40 seconds, as hosts give up after a minute.
	Wait time.Duration
}

// summaryWait is how long a call waits for a summary unless it is told.
const summaryWait = 40 * time.Second

// summaries returns what this call's summary works with.
func (c *call) summaries() samples.Summaries {
	s := samples.Summaries{
		Summarizer: c.Summaries.Summarizer, Settings: c.Summaries.Settings, Unusable: c.Summaries.Unusable,
	}
	if !c.Patient {
		s.Deadline = c.started.Add(cmp.Or(c.Summaries.Wait, summaryWait))
	}
	return s
}
