package summarizer_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

// A labelled is one of the model-labelled sentences about a recorded run of five reps.
type labelled struct{ id, label, text string }

func labelledSentences(t *testing.T) (*activity.Recording, []labelled) {
	data, err := os.ReadFile(testenv.Shared(t, "data/claims.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var all []labelled
	for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		all = append(all, labelled{id: cells[0], label: cells[2], text: cells[4]})
	}
	runs, err := activityfile.Open(testenv.Shared(t, "data/files/run-intervals-5x3min-power-fr965.fit"))
	if err != nil {
		t.Fatal(err)
	}
	return runs[0], all
}

func (l labelled) isTrue() bool { return strings.HasPrefix(l.label, "true") }
func (l labelled) isFalse() bool {
	return strings.HasPrefix(l.label, "wrong") || strings.HasPrefix(l.label, "false")
}

func TestLabelledSentencesAsProse(t *testing.T) {
	run, sentences := labelledSentences(t)
	counts := map[string]int{}
	for i, s := range sentences {
		f := checked(t, run, s.text).Findings[0]
		switch {
		case s.isTrue() && f.Status == summarizer.Contradicted, s.isFalse() && f.Status == summarizer.Confirmed:
			t.Errorf("%s (%s) is %s: %s", s.text, s.label, f.Status, f.Correction)
		case s.isTrue():
			counts["true, "+string(f.Status)]++
		case s.isFalse():
			counts["false, "+string(f.Status)]++
		case s.label != "first":
			kept := len(checked(t, run, sentences[i-1].text+"\n"+s.text).Findings)
			if kept == 1 && s.label == "distinct" {
				t.Errorf("%s was lost to %s", s.text, sentences[i-1].text)
			}
			counts[s.label+" removed"] += 2 - kept
		}
	}
	t.Log(counts)
	if counts["true, confirmed"] <= counts["true, unchecked"] ||
		counts["false, contradicted"] <= counts["false, unchecked"] {
		t.Error("most of the true sentences and most of the false ones must be checked")
	}
}

// asClaims holds each sentence as the claims that it makes, by its id.
var asClaims = map[string]string{
	"1":  "level|pace|first interval|value=3:47/km + level|power|lap 3|value=451 W",
	"2":  "extreme|power|reps|says=highest|at=second rep|value=476 W",
	"3":  "extreme|hr|second interval|says=highest|at=0:31:00|value=199 bpm",
	"4":  "extreme|power|reps|says=lowest|at=third interval|value=412 W",
	"5":  "comparison|pace|rep 5|than=rep 2|says=slower + level|pace|rep 2|value=3:45 + level|pace|rep 5|value=4:03",
	"6":  "level|pace|fourth interval|value=3:58/km",
	"7":  "level|cadence|final rep|value=162 steps/min",
	"8":  "extreme|hr|second recovery|says=lowest|value=107 bpm",
	"9":  "extreme|power|all|says=highest|at=lap 5|value=595 W",
	"10": "level|hr|the whole session|value=143 bpm",
	"11": "level|pace|last interval|value=4:03 min/km + level|hr|last interval|value=171 bpm",
	"12": "level|power|first recovery|value=28 W",
	"13": "level|speed|lap 5|value=16.0 km/h",
	"14": "level|pace|opening interval|value=6:05 per mile",
	"15": "extreme|speed|second interval|says=highest|value=5.2 m/s",
	"16": "level|cadence|lap 3|value=84 rpm",
	"17": "level|power|first rep|value=about 450 W",
	"18": "extreme|hr|lap 5|says=highest|value=nearly 200 bpm",
	"19": "level|power|lap 9|value=430 W",
	"20": "level|pace|all|value=6:30/km",
	"21": "level|pace|last three reps|value=roughly 4:00/km",
	"22": "level|power|the five work intervals|value=438 W",
	"23": "level|power|laps 7, 9 and 11|value=about 420 W",
	"24": "level|hr|recoveries|value=125 bpm",
	"25": "level|pace|the five repeats|value=3:55/km",
	"26": "level|power|first two intervals|value=464 W",
	"27": "level|hr|hard bouts|value=174 bpm",
	"28": "level|cadence|work intervals|value=165 steps/min",
	"29": "extreme|hr|second interval|says=highest|value=204 bpm",
	"30": "extreme|hr|all|says=highest|value=190 bpm",
	"31": "extreme|power|all|says=highest|value=549 W",
	"32": "level|power|third interval|value=431 W",
	"33": "level|pace|final rep|value=4:15/km",
	"34": "level|power|last interval|value=380 W",
	"35": "level|cadence|last rep|value=140 steps/min",
	"36": "level|pace|lap 9|value=3:50/km",
	"37": "extreme|power|reps|says=highest|at=fifth interval|value=476 W",
	"38": "level|pace|interval 3|value=3:47/km",
	"39": "extreme|hr|all|says=highest|at=0:54:44|value=199 bpm",
	"40": "extreme|power|all|says=highest|at=0:22:55|value=595 W",
	"41": "extreme|hr|all|says=highest|at=final interval|value=199 bpm",
	"42": "extreme|power|lap 11|says=highest|value=595 W",
	"43": "comparison|pace|last rep|than=first rep|says=slower|value=25%",
	"44": "level|power|first interval|value=520 W",
	"45": "comparison|pace|rep 2|than=rep 1|says=slower",
	"46": "trend|hr|reps|scope=across|says=rising",
	"47": "extreme|pace|intervals|says=fastest|at=lap 11",
	"48": "comparison|pace|reps 3-5|than=reps 1-2|says=slower + steadiness|pace|reps 3-5|says=steady",
	"49": "comparison|pace|reps 3-5|than=reps 1-2|says=slower",
	"50": "comparison|speed|last three intervals|than=first two reps|says=lower",
	"51": "extreme|power|reps|says=highest|at=second rep|value=476 W",
	"52": "extreme|watts|intervals|says=highest|at=lap 5|value=476 W",
	"53": "extreme|hr|second interval|says=highest|value=199 bpm",
	"54": "extreme|hr|all|says=highest|at=0:31:00|value=199 bpm",
	"55": "steadiness|cadence|all five intervals|scope=across|says=steady",
	"56": "steadiness|cadence|reps|says=steady",
	"57": "trend|heartrate|recoveries|scope=within|says=falling",
	"58": "trend|hr|each rest|says=down",
	"59": "extreme|pace|intervals|says=slowest|at=final interval|value=4:03/km",
	"60": "level|pace|rep 5|value=4:03/km",
	"61": "comparison|pace|reps 1-2|than=reps 3-5|says=faster",
	"62": "comparison|pace|opening two reps|than=laps 7, 9 and 11|says=higher",
	"63": "comparison|power|third interval|than=second interval|says=lower",
	"64": "comparison|power|lap 5|than=lap 7|says=higher",
	"65": "steadiness|pace|last three intervals|says=even",
	"66": "steadiness|pace|reps 3 to 5|scope=across|says=steady",
	"67": "level|pace|recoveries",
	"68": "level|speed|rest periods",
	"69": "level|hr|lap 3|value=181 bpm",
	"70": "level|mean(heartrate)|lap 3|value=181 bpm",
	"71": "level|grade|every interval",
	"72": "level|grade|all five reps",
	"73": "extreme|hr|lap 3|says=highest|value=198 bpm",
	"74": "extreme|hr|lap 5|says=highest|value=199 bpm",
	"75": "comparison|power|rep 3|than=rep 2|says=lower",
	"76": "comparison|hr|rep 3|than=rep 2|says=lower",
	"77": "level|cadence|third rep|value=165 steps/min",
	"78": "level|cadence|fourth rep|value=165 steps/min",
	"79": "steadiness|pace|warm-up|says=steady",
	"80": "steadiness|pace|cool-down|says=steady",
	"81": "trend|altitude|reps|scope=within|says=rising",
	"82": "trend|altitude|rests|scope=within|says=falling",
	"83": "trend|pace|each interval|says=slower",
	"84": "trend|pace|intervals|scope=across|says=slower",
	"85": "level|first(hr)|each rep",
	"86": "level|last(hr)|each rep",
	"87": "trend|power|intervals|scope=across|says=falling",
	"88": "trend|power|intervals|scope=within|says=falling",
	"89": "event||warm-up|says=stop",
	"90": "event||cool-down|says=stop",
	"91": "extreme|power|reps|says=highest|at=second interval",
	"92": "extreme|hr|reps|scope=within|says=highest|at=second interval",
	"93": "steadiness|cadence|intervals|says=steady",
	"94": "steadiness|cadence|recoveries|scope=within|says=uneven",
	"95": "trend|pace|reps|scope=across|says=slower",
	"96": "trend|pace|each rep|says=slower",
}

func TestLabelledSentencesAsClaims(t *testing.T) {
	run, sentences := labelledSentences(t)
	for i, s := range sentences {
		made := strings.Split(asClaims[s.id], " + ")
		if s.label == "repeat" || s.label == "distinct" {
			made = append(made, asClaims[sentences[i-1].id])
		}
		summary := checked(t, run, claims(made...))
		switch tally := summary.Tally; {
		case s.isTrue() && tally.Confirmed != len(made), s.isFalse() && tally.Corrected != 1,
			s.label == "repeat" && tally.Repeats != 1, s.label == "distinct" && tally.Repeats != 0:
			t.Errorf("%s (%s): %+v %+v", s.text, s.label, tally, summary.Findings)
		}
	}
}
