package csvfile

import "github.com/mcp-strava/mcp-strava/activity"

// setting reads how a row's activity felt, and its weather. These are extras, so
// a cell that makes no sense is left out without a warning.
func (p *parser) setting(l line, r *Row) {
	const coldest = -90 // °C
	from := func(f field, least float64) activity.Number {
		v, ok := parseNumber(p.cell(l, f), p.marks[f])
		if !ok || v < least || v > columns[f].most {
			return activity.Number{}
		}
		return activity.Some(v)
	}
	r.PerceivedExertion = from(exertion, 1)
	r.Temperature = from(deviceTemperature, coldest)
	r.Weather = activity.Weather{
		Temperature:   from(airTemperature, coldest),
		FeelsLike:     from(feelsLike, coldest),
		Humidity:      activity.Some(100 * from(humidity, 0).Float()),
		Wind:          from(wind, 0),
		Gust:          from(gust, 0),
		WindFrom:      from(windFrom, 0),
		Precipitation: from(precipitation, 0),
	}
}
