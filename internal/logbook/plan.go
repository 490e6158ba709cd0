package logbook

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
)

// The limits of a plan.
const (
	LongestPlan  = 366  // days
	heaviestDay  = 2000 // load; a day-long race is under half of it
	longestLapse = 14   // unknown days before a plan that can be taken as rest
)

// Project returns the days that follow the report if they bring the loads of a
// plan. That starts tomorrow or, if the report ends long before, on the day after
// its last. It ends on the day before until, if that lies ahead, and else with its last load.
//
// An item is a day's load ("80", "rest"), a load for several days ("50x3"), or
// a date and its load ("2026-06-01: 120"), from which the next items go on.
func (r Report) Project(plan []string, now, until time.Time) ([]Day, error) {
	day := r.Days[len(r.Days)-1]
	start := calendar.Day(now).AddDate(0, 0, 1)
	if day.Date.AddDate(0, 0, 1+longestLapse).Before(start) {
		start = day.Date.AddDate(0, 0, 1)
	}
	loads, err := plannedLoads(plan, start, now)
	if err != nil {
		return nil, fmt.Errorf("plan: %w", err)
	}
	days := daysBetween(start, calendar.Day(until))
	if days > LongestPlan {
		return nil, fmt.Errorf("a plan reaches at most %d days past %s", LongestPlan, start.Format(time.DateOnly))
	}
	if days > 0 {
		loads = append(loads, make([]float64, days)...)[:days]
	}
	for day.Date.AddDate(0, 0, 1).Before(start) {
		day = day.next(0)
	}
	ahead := make([]Day, len(loads))
	for i, load := range loads {
		day = day.next(load)
		ahead[i] = day
	}
	return ahead, nil
}

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 3600)) }

// plannedLoads returns the load of each day from start on.
func plannedLoads(plan []string, start, now time.Time) (loads []float64, _ error) {
	var next int // the day of an item without a date
	for _, item := range plan {
		if cut := strings.LastIndexAny(item, ":="); cut >= 0 {
			date, err := plannedDay(strings.TrimSpace(item[:cut]), start, now)
			if err != nil {
				return nil, err
			}
			next = daysBetween(start, date)
			item = item[cut+1:]
		}
		load, days, err := plannedLoad(item)
		if err != nil {
			return nil, err
		}
		if next < 0 || next+days > LongestPlan {
			return nil, fmt.Errorf("its days must lie within the %d from %s on",
				LongestPlan, start.Format(time.DateOnly))
		}
		loads = append(loads, make([]float64, max(0, next+days-len(loads)))...)
		for range days {
			loads[next] += load
			next++
		}
	}
	return loads, nil
}

// plannedDay reads the date of an item. A plan looks ahead, so a date without a
// year is the coming one unless it has only just passed, and so is a weekday.
func plannedDay(text string, start, now time.Time) (time.Time, error) {
	const monthsAhead = 10
	date, err := calendar.Parse(text, calendar.WallClock(now), start.AddDate(0, monthsAhead, 0))
	if err != nil {
		return time.Time{}, err
	}
	day := calendar.Day(date.Start)
	if strings.HasPrefix(strings.ToLower(day.Weekday().String()), strings.ToLower(text)) {
		ahead := (int(day.Weekday()-start.Weekday()) + 7) % 7
		return start.AddDate(0, 0, ahead), nil
	}
	return day, nil
}

var plainLoad = strings.NewReplacer("rest", "0", "×", "x", "*", "x", " ", "", "days", "", "d", "")

// plannedLoad reads "80", "rest" or "50x3".
func plannedLoad(item string) (load float64, days int, err error) {
	amount, times, repeated := strings.Cut(plainLoad.Replace(strings.ToLower(item)), "x")
	load, err = strconv.ParseFloat(amount, 64)
	days = 1
	if err == nil && repeated {
		days, err = strconv.Atoi(times)
	}
	if err != nil || !(load >= 0 && load <= heaviestDay) || days < 1 || days > LongestPlan {
		return 0, 0, fmt.Errorf("%.40q is not a load from 0 to %d, "+
			"such as 80, rest, 50x3 for three days, or 2026-06-01:120", item, heaviestDay)
	}
	return load, days, nil
}
