package summarizer

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const instructions = `You are an endurance coach who answers a question about one workout from its data.
The statistics are exact: copy figures from them and do no arithmetic. Use the rest to see shape and timing. Never invent a figure, and say nothing twice.
Answer in JSON only, with at most %d findings, the most useful first:
{"findings":[{"kind":"","text":"","stream":"","span":"","statistic":"","value":""}]}
kind: insight, pattern, or advice (what the athlete should do).
text: one plain sentence that can stand alone.
stream: the column that it is about.
span: where it holds, as h:mm:ss-h:mm:ss or lap N.
statistic: mean, min or max if the text quotes one for exactly that span, else none.
value: that figure with its unit, else empty.`

const findingsSchema = `{"type":"object","additionalProperties":false,"required":["findings"],"properties":{"findings":{"type":"array","minItems":1,"maxItems":%d,"items":{
"type":"object","additionalProperties":false,"required":["kind","text","stream","span","statistic","value"],"properties":{
"kind":{"type":"string","enum":["insight","pattern","advice"]},"text":{"type":"string"},"stream":{"type":"string"},"span":{"type":"string"},
"statistic":{"type":"string","enum":["none","mean","min","max"]},"value":{"type":"string"}}}}}}`

// What a call is to do; it comes last, where small models heed it best.
const (
	readTask   = "This is one part of the workout. Report what it shows that bears on the question. Give no advice."
	mergeTask  = "Condense these notes: keep those that bear most on the question, with their spans. A correction overrides the note's figure."
	answerTask = "Answer the question with key insights, patterns and advice. A correction overrides a note's figure."
	aloneTask  = "Answer the question with key insights, patterns and advice."
)

const (
	findingTokens = 140 // about what one finding takes to write
	gapTokens     = 80  // the most that naming the unread spans takes
)

func (p *plan) newCall(data, task string, last bool) Call {
	maxTokens := p.partCap
	if last {
		maxTokens = p.lastCap
	}
	n := min(max(maxTokens/findingTokens, 2), 12)
	return Call{
		System:    fmt.Sprintf(instructions, n),
		User:      format.Sections(data, "Question: "+p.Prompt, task),
		MaxTokens: maxTokens,
		Schema:    fmt.Sprintf(findingsSchema, n),
	}
}

func (p *plan) readCall(i int) Call {
	if len(p.chunks) == 1 {
		return p.newCall(p.chunks[i].text, aloneTask, true)
	}
	return p.newCall(p.chunks[i].text, readTask, false)
}

// mergeCall asks to merge findings. Nobody has read the missing spans.
func (p *plan) mergeCall(findings []Finding, about streams.Span, missing []streams.Span, last bool) Call {
	lines := []string{"Notes from those who read the samples:"}
	for _, f := range findings {
		lines = append(lines, p.noteLine(f))
	}
	if len(missing) > 0 {
		var periods []string
		for _, sp := range missing {
			periods = append(periods, p.period(sp))
		}
		lines = append(lines, format.Shorten("Nobody read "+format.Commas(periods...), gapTokens))
	}
	task := mergeTask
	if last {
		task = answerTask
	}
	return p.newCall(format.Sections(p.facts(about), format.Lines(lines...)), task, last)
}

// noteLine returns a finding as a merging call reads it.
func (p *plan) noteLine(f Finding) string {
	note := struct {
		statement
		Seen       int    `json:"seen,omitempty"`
		Correction string `json:"correction,omitempty"`
	}{statement: f.said}
	note.Text, note.Span = f.Text, p.period(f.Spans[0])
	if f.Seen > 1 {
		note.Seen = f.Seen
	}
	for _, sp := range f.Spans[1:min(len(f.Spans), 4)] {
		note.Span += ", " + p.period(sp)
	}
	for _, figure := range f.Figures {
		if figure.Status == Contradicted {
			note.Correction = format.Commas(note.Correction, figure.Truth(p.set, p.Style))
		}
	}
	line, _ := json.Marshal(note) // strings and a number
	return string(line)
}

// Truth says what the samples give in place of a contradicted figure, such as
// "mean power in 0:10:00–0:20:00 is 231 W".
func (f Figure) Truth(set *streams.Set, style units.Style) string {
	info := f.Key.Info(style.Gait)
	statistic := f.Statistic
	if fastest := map[string]string{"max": "fastest", "min": "slowest"}[statistic]; fastest != "" && info.Quantity == units.Pace {
		statistic = fastest
	}
	return fmt.Sprintf("%s %s in %s is %s", statistic, strings.ToLower(info.Label), format.Period(set, f.Span, style), style.Format(info.Quantity, f.Actual))
}

func (p *plan) period(sp streams.Span) string {
	return strings.ReplaceAll(format.Period(p.set, sp, p.Style), "–", "-")
}

// facts returns the exact statistics of a span: always those of each stream,
// then the means of its laps or splits if they fit.
func (p *plan) facts(sp streams.Span) string {
	title := "Sport: " + p.Recording.Activity.Sport.Label() + ". Exact statistics for " + p.period(sp)
	if sp != p.Span {
		title += ", a part of " + p.period(p.Span)
	}
	lines := []string{format.Commas(title, format.Labelled("distance", p.Style.Format(units.Distance, p.set.Totals(sp).Distance))) + ":"}
	header := []string{"part", "span"}
	for _, k := range p.measured {
		lines = append(lines, p.streamFacts(k, sp))
		header = append(header, k.String()+" ("+p.Style.Unit(k.Quantity(p.Style.Gait))+")")
	}
	base := format.Lines(lines...)
	var rows [][]string
	for _, part := range p.parts {
		within := part.span.Intersect(sp)
		if within.Len() < 3 { // only the boundary
			continue
		}
		row := []string{part.name, p.period(within)}
		if within.Len() < part.span.Len()-1 {
			row[0] = "some of " + part.name
		} else {
			within, row[1] = part.span, p.period(part.span)
		}
		for _, k := range p.measured {
			row = append(row, p.Style.Number(k.Quantity(p.Style.Gait), p.set.Mean(k, within).Value))
		}
		rows = append(rows, row)
	}
	if table := format.Lines(base, "Means:", format.Table(header, rows)); len(rows) > 0 && budget.Estimate(table) <= p.factsRoom {
		return table
	}
	return base
}

func (p *plan) streamFacts(k streams.Key, sp streams.Span) string {
	q := k.Quantity(p.Style.Gait)
	lowest, highest := p.set.Extremes(k, sp)
	if lowest < 0 {
		return k.String() + ": no readings"
	}
	at := func(i int) string {
		if math.IsNaN(p.Style.Convert(q, p.set.At(k, i))) {
			return ""
		}
		return p.Style.Format(q, p.set.At(k, i)) + " at " + format.When(p.set, i, p.Style)
	}
	low, high, faults := "min", "max", ""
	if q == units.Pace {
		low, high = "slowest", "fastest"
	}
	for _, fault := range p.set.Faults(k) {
		if within := fault.Span.Intersect(sp); within.Len() > 0 {
			faults = "sensor faults left out, the first at " + format.When(p.set, within.First, p.Style)
			break
		}
	}
	return k.String() + ": " + format.Commas(
		format.Labelled("mean", p.Style.Format(q, p.set.Mean(k, sp).Value)),
		format.Labelled(low, at(lowest)), format.Labelled(high, at(highest)), faults)
}
