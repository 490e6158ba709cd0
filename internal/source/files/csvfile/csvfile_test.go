package csvfile_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-strava/mcp-strava/internal/source/files/csvfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

const (
	header = "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,Max Heart Rate,Relative Effort,Commute," +
		"Activity Private Note,Activity Gear,Filename,Athlete Weight,Bike Weight,Elapsed Time,Moving Time,Distance,Max Speed,Average Speed,Elevation Gain\n"
	ride = `12345678901,"Mar 15, 2024, 4:30:05 PM","Café, twice",Virtual Ride,"one
two",3700,30.12,171.0,55,true,secret,Steel,activities/99.fit.gz,70.5,9.0,3700.0,3600.0,30123.5,15.25,8.368,412.0` + "\n"
	swim  = `12345678902,"Apr 2, 2024, 6:00:00 AM",Pool,Swim,,1980,"1,100",,,false,,,,,,,1900.0,,,,` + "\n"
	clean = header + ride + swim

	want = `12345678901 2024-03-15 16:30:05 "Café, twice" VirtualRide "one\ntwo" Steel activities/99.fit.gz true 30123.5 3700 3600 171 8.368 70.5
12345678902 2024-04-02 06:00:00 "Pool" Swim ""   false 1100 1980 1900 0 0.579 0
`
)

func read(t *testing.T, text string) (table, warnings string) {
	t.Helper()
	rows, sentences, err := csvfile.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		table += fmt.Sprintf("%s %s %q %s %q %s %s %v %g %g %g %g %.3f %g\n",
			r.ID, r.Start.Format(time.DateTime), r.Name, r.Sport, r.Description, r.Gear, r.File,
			r.Commute, r.Distance.Or(0), r.ElapsedTime.Or(0), r.MovingTime.Or(0),
			r.MaxHeartRate.Or(0), r.AverageSpeed.Or(0), r.Thresholds.Weight.Or(0))
	}
	return table, strings.Join(sentences, "\n")
}

func edit(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func dated(first, second string) string {
	return edit("Mar 15, 2024, 4:30:05 PM", first, "Apr 2, 2024, 6:00:00 AM", second)
}

func TestAsItIsSaved(t *testing.T) {
	const german = "Aktivitäts-ID;Aktivitätsdatum;Name der Aktivität;Aktivitätsart;Aktivitätsbeschreibung;Verstrichene Zeit;Distanz;Max. Herzfrequenz;Relative Leistung;Pendeln;" +
		"Hinweis;Aktivitätsausrüstung;Dateiname;Sportlergewicht;Fahrradgewicht;Verstrichene Zeit;Bewegungszeit;Distanz;Höchstgeschw.;Durchschnittliche Geschwindigkeit;Höhenzunahme\r\n" +
		"12345678901;15.03.2024, 16:30:05;Café, twice;Virtuelle Radfahrt;\"one\r\ntwo\";3.700;30,12;171;55;WAHR;;Steel;activities/99.fit.gz;70,5;9;3.700;3.600;30.123,5;15,25;8,368;412\r\n" +
		";;;;;\r\n12345678902;02.04.2024, 06:00:00;Pool;Schwimmen;;1.980;1.100;;;FALSCH;;;;;;;1.900;;;;\r\n"
	latin, _ := charmap.Windows1252.NewEncoder().String(german)
	tabbed := strings.ReplaceAll(german, ";", "\t")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabbed)
	for name, text := range map[string]string{
		"clean":                  clean,
		"mark, title and blanks": "\uFEFFMy activities, 2024\n\n" + header + "\n" + ride + ",,,\n" + swim,
		"German spreadsheet":     german,
		"a separator line":       "sep=;\r\n" + german,
		"Windows-1252":           latin,
		"UTF-16 with tabs":       utf16,
		"old Mac line ends":      edit("\n", "\r"),
		"decomposed accents":     edit("é", "e\u0301"),
		"header twice":           header + ride + header + swim,
		"HTML in the header":     edit("Activity Type", `"<span class=""x"">Activity Type</span>"`),
		"a data frame": edit("Activity ID", ",Activity ID", "Time,Distance,Max Speed", "Time,Distance.1,Max Speed",
			"12345678901", "0,12345678901.0", "12345678902", "1,12345678902.0"),
		"spelled ids":         edit("12345678901", "1.2345678901E+10", "12345678902", `"12,345,678,902"`),
		"protected values":    edit("12345678901", `"=""12345678901"""`, "12345678902", "'12345678902", "70.5", "７０.５"),
		"durations as clocks": edit(",3700,", ",1:01:40,", "3600.0", "1:00:00"),
		"distances swapped":   edit("30.12,", "30123.5,", "30123.5", "30.12"),
		"backslashes":         edit("activities/", `activities\`),
		"no header":           ride + swim,
		"French": "ID de l'activité,Date de l'activité,Nom,Type,Description,Temps écoulé,Distance,a,b,c,d,e,Nom du fichier\n" +
			strings.NewReplacer("Mar 15, 2024, 4:30:05 PM", "15 mars 2024 à 16:30:05",
				"Virtual Ride", "Vélo virtuel",
				"Apr 2, 2024, 6:00:00 AM", "mar. 2 avr. 2024, 06:00:00", "Swim", "Natation").Replace(ride+swim),
		"day first":       dated("15 Mar 2024, 16:30:05", "2 Apr 2024, 06:00:00"),
		"narrow spaces":   dated("Mar 15, 2024, 4:30:05\u202fPM", "April 2, 2024 at 6:00:00\u00a0a.m."),
		"Portuguese":      dated("15 de mar. de 2024, 16:30:05", "2 de abr. de 2024, 06:00:00"),
		"Japanese":        dated("2024/03/15 16:30:05", "2024年4月2日 6:00:00"),
		"ISO":             dated("2024-03-15T17:30:05+01:00", "2024-04-02 06:00:00Z"),
		"US slashes":      dated("3/15/24 16:30:05", "4/2/24 6:00"),
		"British slashes": dated("15/03/2024 16:30:05", "02/04/2024 06:00"),
		"short months":    dated("15-Mar-24 16:30:05", "02-Apr-24 06:00:00"),
		"serial days":     dated("45366.6875578704", "45384.25"),
	} {
		t.Run(name, func(t *testing.T) {
			if got, warnings := read(t, text); got != want || warnings != "" {
				t.Errorf("got\n%s%s\nwant\n%s", got, warnings, want)
			}
		})
	}
}

func TestTheHourAfterMidnightInAnyLanguage(t *testing.T) {
	for _, clock := range []string{"12:30:05 AM", "오전 12:30:05", "上午12:30:05", "午前12:30:05"} {
		got, warnings := read(t, dated("2024/03/15 "+clock, "2024/04/02 06:00:00"))
		if !strings.Contains(got, "2024-03-15 00:30:05") || warnings != "" {
			t.Errorf("%s gives\n%s%s", clock, got, warnings)
		}
	}
}

func TestDoubtIsNamed(t *testing.T) {
	for _, c := range []struct{ text, warning, absent string }{
		{dated("01/02/2024 10:00", "03/04/2024 10:00"), `line 2: "01/02/2024 10:00" could have the day or the month first (and 1 more`, "2024"},
		{dated("Feb 30, 2024, 1:00:00 PM", "2 Apr 2024, 06:00:00"), "is not a date", "2024-03"},
		{dated("2024-03-15", "2024-04-02"), "has no time of day", "0001"},
		{edit("12345678901", "1.23457E+10"), "a spreadsheet has rounded it", "12345700000"},
		{edit("30123.5", "3.012.351.171.875"), "is impossible in its column", "e+12"},
		{edit(`"Café, twice"`, "Café, twice"), "has more cells than the header", "Twice"},
		{edit("Steel", `"Steel`) + "12345678903,2024-05-01 10:00,x\n", "quotation mark that is not closed", "Pool"},
		{header + swim + strings.Split(ride, "123.5")[0], "is cut off", " 30 "},
		{header + "#error#\n" + ride + "#error#\n", `line 2: "#error#" does not start an activity (and 1 more`, "error"},
		{header + "1,2024-03-15 10:00,a,Run,,600,,,,,,,,,,,,\"1,234\",,,\n", "could be a decimal or thousands", "234"},
	} {
		got, warnings := read(t, c.text)
		if !strings.Contains(warnings, c.warning) || got == "" || strings.Contains(got, c.absent) {
			t.Errorf("got\n%s%s\nwant the warning %q and no %q", got, warnings, c.warning, c.absent)
		}
	}
	for want, text := range map[string]string{
		"is empty": "\n", "neither Strava's column names": "a,b\n1,2\n",
		"save it as CSV": "PK\x03\x04....",
		"limit of 1 MB":  strings.Repeat("x", 2<<20),
	} {
		if _, _, err := csvfile.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherLayoutsAndUnits(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		metres float64
	}{
		"until June 2019": {"id,date,name,type,description,elapsed_time,distance,commute,gear,filename\n7,2018-09-12 15:02:23,a,Run,,3000,10500.5,false,Shoes,activities/7.gpx\n", 10500.5},
		"July 2019": {"Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,Commute,Activity Gear,Filename\n" +
			"7,\"Sep 12, 2018, 3:02:23 PM\",a,Run,,3000,10.5,false,Shoes,activities/7.gpx\n", 10500},
		"July 2019 in Dutch": {"a,b,c,d,e,f,g,h,i,j\n7,\"12 sep. 2018, 15:02:23\",a,Hardloopsessie,,3000,\"10,5\",false,Shoes,activities/7.gpx\n", 10500},
		"miles":              {header + "7,2018-09-12 15:02:23,a,Run,,3000,10.00,,,false,,Shoes,activities/7.gpx,,,,,,,,\n8,2018-09-13 15:02:23,a,Run,,1500,5.00,,,false,,,,,,,,8046.7,,,\n", 16093.44},
	} {
		rows, warnings, err := csvfile.Read(strings.NewReader(c.text))
		if err != nil || warnings != nil {
			t.Fatal(name, err, warnings)
		}
		r := rows[0]
		if r.Distance.Or(0) != c.metres || r.Gear != "Shoes" || r.File != "activities/7.gpx" ||
			r.Sport != "Run" || r.Start.Format(time.DateTime) != "2018-09-12 15:02:23" {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestRealExports(t *testing.T) {
	for name, c := range map[string]struct {
		rows  int
		first string
	}{
		"en-day-first-87col.csv":       {20, `8000000001 2016-01-01 21:21:39 "Activity 1" Run ""  activities/8000000002.tcx.gz false 21151.19921875 6948 6938 0 3.049 70`},
		"en-us-94col.csv":              {1, `8000002001 2022-05-29 15:53:35 "Activity 1" Run ""  activities/8000002002.fit.gz false 3322.949951171875 1428 1411 0 2.355 0`},
		"en-us-html-headers-87col.csv": {8, `8000003001 2023-05-23 12:40:57 "Activity 1" Ride "" Gear A  false 33912.48046875 6124 5103 0 6.646 0`},
		"de-header-only-92col.csv":     {0, ""},
	} {
		data, err := os.ReadFile(testenv.Shared(t, "data/export-csv/"+name))
		if err != nil {
			t.Fatal(err)
		}
		got, warnings := read(t, string(data))
		if strings.Count(got, "\n") != c.rows || !strings.HasPrefix(got, c.first) || warnings != "" {
			t.Errorf("%s: got\n%s%s", name, got, warnings)
		}
	}
}

// The same rows must come out whether their columns are found by English names,
// by German ones or by position.
func TestEveryHeaderGivesTheSameRows(t *testing.T) {
	english, _ := os.ReadFile(testenv.Shared(t, "data/export-csv/en-day-first-87col.csv"))
	german, _ := os.ReadFile(testenv.Shared(t, "data/export-csv/de-header-only-92col.csv"))
	_, body, _ := bytes.Cut(english, []byte("\n"))
	var first []byte
	for _, text := range []string{string(english), string(german) + "\n" + string(body), "a,b,c\n" + string(body)} {
		rows, _, err := csvfile.Read(strings.NewReader(text))
		got, _ := json.Marshal(rows)
		if first == nil {
			first = got
		}
		if err != nil || len(rows) != 20 || !bytes.Equal(got, first) {
			t.Errorf("the header %.20q gives other rows (%v)", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(ride + swim)
	f.Add("id;date;type;distance\n1,0E+1;1.2.24 3:04 pm +1;x;1.234,5")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, _ := csvfile.Read(strings.NewReader(text))
		for _, r := range rows {
			if _, err := json.Marshal(r); err != nil || r.ID == "" || strings.Trim(r.ID, "0123456789abcdef") != "" {
				t.Fatalf("row %+v: %v", r, err)
			}
		}
		csvfile.ReadProfile(strings.NewReader(text))
	})
}
