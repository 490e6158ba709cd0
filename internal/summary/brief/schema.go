package brief

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
)

// This file has the form of an answer: as it is asked for, as it is enforced and as it is read.

const maxOpinions = 2

const instructions = `You are an endurance coach. Answer a question about one workout with claims.
The server checks each claim and writes its figures, so do no arithmetic.
Answer in JSON only, with at most %d different claims, those that best answer the question first:
{"claims":[{"figure":"","kind":"","over":"","scope":"","says":""}],"opinions":[{"kind":"","text":""}]}
kind, and what it says:
- level: nothing; the server gives the figure
- extreme: highest or lowest
- trend: rising, falling or flat
- comparison: higher, lower or same; add "than" with the other span
- steadiness: steady or uneven
- event: spike, jump, drop, dropout or stop
Of a pace, high and rising mean fast.
over: a part's name, several (reps, laps 3-5), or from h:mm:ss to h:mm:ss.
scope: across (from part to part) or within (inside each part).
opinions: at most %d sentences without figures, each of the kind cause or advice.
figure: one of %s.`

// figures names what a claim can be about.
func figures(w *claim.Workout) []string {
	var names []string
	for _, k := range w.Keys {
		names = append(names, w.StreamName(k))
	}
	return append(names, w.OtherFigures()...)
}

// A field is a property of an object in a schema.
type field struct{ name, schema string }

// object returns the schema of an object. A model writes its fields in this order.
func object(fields ...field) string {
	var names, properties []string
	for _, f := range fields {
		names = append(names, f.name)
		properties = append(properties, fmt.Sprintf("%q:%s", f.name, f.schema))
	}
	return fmt.Sprintf(`{"type":"object","additionalProperties":false,"required":%s,"properties":{%s}}`,
		list(names), strings.Join(properties, ","))
}

func list[T ~string](values []T) []byte {
	text, _ := json.Marshal(values) // strings
	return text
}

func enum[T ~string](values ...T) string {
	return fmt.Sprintf(`{"type":"string","enum":%s}`, list(values))
}

func anyOf(schemas ...string) string { return `{"anyOf":[` + strings.Join(schemas, ",") + `]}` }

func array(items string, least, most int) string {
	return fmt.Sprintf(`{"type":"array","minItems":%d,"maxItems":%d,"items":%s}`, least, most, items)
}

// spanSchema allows the names of the workout's parts, runs of them, and times.
func spanSchema(w *claim.Workout) string {
	var names, forms []string
	for _, family := range claim.Families {
		parts := w.Parts(family)
		if len(parts) > 1 {
			names = append(names, family.Plural())
		}
		if len(parts) > 2 && family != claim.Quarter {
			forms = append(forms, family.Plural()+" [0-9]{1,3}-[0-9]{1,3}")
		}
		for _, part := range parts[:min(len(parts), maxParts)] {
			names = append(names, part.Name())
		}
	}
	if w.Set.Has(streams.Time) {
		forms = append(forms, "from "+clockPattern(w)+" to "+clockPattern(w))
	}
	if forms == nil {
		return enum(names...)
	}
	return anyOf(enum(names...), fmt.Sprintf(`{"type":"string","pattern":"^(%s)$"}`, strings.Join(forms, "|")))
}

// clockPattern matches the times in the minutes of the range. Left free, a small model writes any digits.
func clockPattern(w *claim.Workout) string {
	const sixty, mostHours = "[0-5][0-9]", 24
	first := int(w.Set.At(streams.Time, w.Span.First)) / 60
	last := int(w.Set.At(streams.Time, w.Span.Last)) / 60
	if last/60-first/60 > mostHours {
		return "[0-9]{1,4}:" + sixty + ":" + sixty
	}
	var hours []string
	for hour := first / 60; hour <= last/60; hour++ {
		var minutes []string
		for minute := max(first, 60*hour); minute <= min(last, 60*hour+59); minute++ {
			minutes = append(minutes, fmt.Sprintf("%02d", minute%60))
		}
		if len(minutes) == 60 {
			minutes = []string{sixty}
		}
		hours = append(hours, fmt.Sprintf("%d:(%s)", hour, strings.Join(minutes, "|")))
	}
	return "(" + strings.Join(hours, "|") + "):" + sixty
}

// schema returns the JSON Schema of an answer with at most n claims.
func schema(w *claim.Workout, n int) string {
	const span = `{"$ref":"#/$defs/span"}`
	names := figures(w)
	if len(names) == 0 {
		return ""
	}
	var kinds []string
	for _, kind := range claim.Kinds {
		fields := []field{{"figure", enum(names...)}, {"kind", enum(kind)}, {"over", span}}
		switch kind {
		case claim.Comparison:
			fields = append(fields, field{"than", span})
		case claim.Extreme, claim.Trend, claim.Steadiness:
			fields = append(fields, field{"scope", enum(claim.Across, claim.Within)})
		}
		if kind != claim.Level {
			fields = append(fields, field{"says", enum(claim.Predicates[kind]...)})
		}
		kinds = append(kinds, object(fields...))
	}
	opinion := object(field{"kind", enum("cause", "advice")}, field{"text", `{"type":"string"}`})
	answer := object(field{"claims", array(anyOf(kinds...), 1, n)}, field{"opinions", array(opinion, 0, maxOpinions)})
	return strings.TrimSuffix(answer, "}") + `,"$defs":{"span":` + spanSchema(w) + `}}`
}

// synonyms holds what models say in place of a predicate, where no schema holds them to it.
var synonyms = map[claim.Kind]map[string]claim.Predicate{
	claim.Extreme: {"max": claim.Highest, "fastest": claim.Highest, "min": claim.Lowest, "slowest": claim.Lowest},
	claim.Trend: {
		"up": claim.Rising, "increasing": claim.Rising, "faster": claim.Rising,
		"down": claim.Falling, "decreasing": claim.Falling, "slower": claim.Falling, "steady": claim.Flat,
	},
	claim.Comparison: {"faster": claim.Higher, "slower": claim.Lower},
	claim.Steadiness: {"even": claim.Steady, "variable": claim.Uneven},
	claim.Event:      {"pause": claim.Stop},
}

// ReadClaim returns the claim that an object of an answer makes. Besides the
// fields that are asked for it takes "value" and "at", which must then be right too.
func ReadClaim(w *claim.Workout, object gjson.Result) (claim.Claim, error) {
	text := func(name string) string { return strings.ToLower(strings.TrimSpace(object.Get(name).String())) }
	c := claim.Claim{Kind: claim.Kind(text("kind")), Scope: claim.Scope(text("scope"))}
	c.Says = claim.Predicate(text("says"))
	if says, ok := synonyms[c.Kind][text("says")]; ok {
		c.Says = says
	}
	if c.Kind == claim.Level {
		c.Says = ""
	}
	c.Figure, _ = w.Figure(text("figure")) // a stop needs none, and any other claim fails without
	for _, place := range []struct {
		name string
		into *claim.Place
	}{{"over", &c.Over}, {"than", &c.Than}, {"at", &c.At}} {
		found, ok := w.Locate(text(place.name))
		if !ok && text(place.name) != "" {
			return c, fmt.Errorf("the workout has no such span as its %q", place.name)
		}
		*place.into = found
	}
	if c.Over.Each && c.Scope == "" {
		c.Scope = claim.Within
	}
	var size int
	c.Value, size = claim.NumberStart(strings.TrimPrefix(text("value"), "+"))
	if size == 0 && text("value") != "" {
		return c, errors.New("its value is no number")
	}
	return c, nil
}
