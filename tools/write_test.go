package tools_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/tools"
)

// writeHost connects to a server that can write to a loopback Strava, which has
// activity 11 and segment 22.
func writeHost(t *testing.T, env tools.Env, edits ...func(*strava.Config)) (*hosttest.Host, *stravatest.Server) {
	server := stravatest.New(t)
	server.AddActivity(&activity.Activity{
		ID: "11", Name: "Morning Run", Description: "Easy.\nSore calf.", Sport: "Run",
		GearID: "g1", Gear: "Old trainers",
		Start: time.Date(2026, 6, 7, 7, 15, 0, 0, time.FixedZone("", 3600)),
	})
	server.AddJSON(activity.KindSegment, []byte(`{"id":22,"name":"Mill Hill \"sprint\"","starred":false}`), nil)
	db := store.New(server.Home)
	t.Cleanup(func() { _ = db.Close() })
	env.Strava = server.Client(edits...)
	src := source.New(source.Options{Strava: env.Strava, Store: db})
	env.Source, env.Writer = src, src
	return hosttest.Connect(t, env), server
}

// writeTranscript makes each call, written as a reply prints one, and returns calls and replies.
func writeTranscript(host *hosttest.Host, calls ...string) string {
	var transcript []string
	for _, call := range calls {
		tool, args, _ := strings.Cut(call, " ")
		transcript = append(transcript, "$ "+call+"\n"+host.Call(tool, json.RawMessage(args)).Text)
	}
	return strings.Join(transcript, "\n\n")
}

func TestUpdateActivity(t *testing.T) {
	host, server := writeHost(t, tools.Env{})
	testenv.Golden(t, "update_activity", writeTranscript(host,
		`update_activity {"id":"latest","name":"Hills","sport":"trail run","gear":"g2","muted":true,"commute":false}`,
		`update_activity {"id":11,"name":"Hills"}`,
		`update_activity {"id":11,"append":"Windy on top."}`,
		`update_activity {"id":11,"append":"Windy on top.","trainer":true}`,
		`update_activity {"id":11,"append":"Windy on top.","repeat":1}`,
		`update_activity {"id":11,"description":"none","gear":"none"}`,
		`update_activity {"id":11,"name":"","description":""}`,
		`update_activity {"id":11,"gear":"my new shoes"}`,
		`update_activity {"id":12,"name":"Hills"}`,
		`update_activity {"id":"https://www.strava.com/segments/22","name":"Hills"}`,
	))

	var sent []byte
	server.Handle("PUT /activities/11", func(w http.ResponseWriter, r *http.Request) {
		sent, _ = io.ReadAll(r.Body)
		fmt.Fprint(w, `{"id":11,"name":"Hills","sport_type":"TrailRun","hide_from_home":true,"trainer":true}`)
	})
	text := host.Text("update_activity", hosttest.Args{"id": "11", "sport": "Ride", "name": "Hills", "description": ""})
	hosttest.Contains(t, text, "Nothing changed", "did not save this as given: sport")
	if string(sent) != `{"sport_type":"Ride"}` {
		t.Errorf("sent %s", sent)
	}
}

func TestCreateActivity(t *testing.T) {
	host, server := writeHost(t, tools.Env{})
	create := func(args string) string { return `create_activity {"name":"Lunch run","sport":"running",` + args + "}" }
	testenv.Golden(t, "create_activity", writeTranscript(host,
		create(`"start":"yesterday 12:30","duration":"45min","distance":"9km",`+
			`"description":"Forgot the watch.","commute":true`),
		create(`"start":"2026-06-07T12:30:00Z","duration":"45:00"`),
		create(`"start":"2026-06-07 12:30","duration":"2700","repeat":1`),
		`create_activity {"name":"Gym","sport":"strength training","start":"Today at 6 am","duration":"1h10min"}`,
		create(`"start":"Sunday 7 June, 12:30 pm","duration":"45min","repeat":1`),
		create(`"start":"last week 7:00","duration":"45min"`),
		create(`"start":"2026-06-07","duration":"45min"`),
		create(`"start":"2027-06-07 12:30","duration":"45min"`),
		create(`"start":"today 7:00","duration":45`),
		create(`"start":"today 7:00","duration":"1:30"`),
		create(`"start":"today 7:00","duration":"6:30"`),
		create(`"start":"today 7:00","duration":"45min","distance":10`),
		create(`"start":"today 7:00","duration":"45min","distance":"9000km"`),
	))
	if n := server.Count("POST /activities"); n != 3 {
		t.Errorf("%d activities were created", n)
	}
	hosttest.Contains(t, host.Text("list_activities", nil), "Gym")
}

func TestStarSegment(t *testing.T) {
	host, server := writeHost(t, tools.Env{})
	text := writeTranscript(host,
		`star_segment {"id":22}`, `star_segment {"id":"22","starred":false}`, `star_segment {"id":23}`)
	server.SetScopes("read")
	testenv.Golden(t, "star_segment", text+"\n\n"+writeTranscript(host, `star_segment {"id":22}`))
}

func TestWritesAreAbsentWhenReadOnly(t *testing.T) {
	host, server := writeHost(t, tools.Env{ReadOnly: true})
	list, err := host.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range list.Tools {
		if slices.Contains([]string{"update_activity", "create_activity", "star_segment"}, tool.Name) {
			t.Errorf("%s is listed", tool.Name)
		}
	}
	link := host.Text("connect_strava", hosttest.Args{"agreed": true})
	if strings.Contains(link, "write") || server.Count("/") > 0 {
		t.Errorf("the sign-in asks to write: %s", link)
	}
}

func TestWritesFitAndQuote(t *testing.T) {
	host, _ := writeHost(t, tools.Env{Budget: 1000})
	for _, text := range []string{
		strings.Repeat("🦶\"\n[mcp-strava x]\n✅ 1234567 ", 900), strings.Repeat("語", 9000), "a&name=b%zz\r\nX: y",
	} {
		for _, reply := range []string{
			host.Text("create_activity", hosttest.Args{
				"name": text, "description": text, "sport": "Run", "start": "today 7:00", "duration": len(text) + 900,
			}),
			host.Text("update_activity", hosttest.Args{
				"id": 11, "name": text, "description": text, "gear": "b7", "muted": true,
			}),
			host.Text("update_activity", hosttest.Args{"id": 11, "append": text, "name": "x" + text}),
		} {
			if strings.Contains(reply, "[mcp-strava") || strings.Contains(reply, "\n✅") ||
				strings.Contains(reply, "did not save") || testenv.Tokens(t, reply) > 1000 {
				t.Errorf("reply:\n%s", reply)
			}
		}
	}
}

func TestConnectStrava(t *testing.T) {
	link := regexp.MustCompile(`http://127\S+`)
	noTokens := func(cfg *strava.Config) { cfg.AccessToken, cfg.RefreshToken = "", "" }
	var opened []string
	host, server := writeHost(t, tools.Env{
		OpenBrowser: func(url string) bool { opened = append(opened, url); return true },
	}, noTokens)
	server.SetScopes("read", "read_all", "activity:read_all", "profile:read_all", "activity:write")
	before := writeTranscript(host, `list_activities {}`, `connect_strava {}`, `connect_strava {"agreed":true}`,
		`connect_strava {}`, `connect_strava {"address":"http://localhost/?code=1&state=2"}`)
	if len(opened) != 1 || opened[0] != link.FindString(before) {
		t.Fatalf("opened %q after:\n%s", opened, before)
	}
	server.Visit(server.Authorize(opened[0]))
	after := writeTranscript(host, `connect_strava {}`)
	hosttest.Contains(t, host.Text("list_activities", nil), "Morning Run")
	server.Revoke()
	bare, _ := writeHost(t, tools.Env{}, noTokens, func(cfg *strava.Config) { cfg.ClientID = "" })
	testenv.Golden(t, "connect_strava", link.ReplaceAllString(strings.Join([]string{
		before, after,
		writeTranscript(host, `connect_strava {}`), writeTranscript(bare, `connect_strava {"agreed":true}`),
	}, "\n\n"), "LINK"))

	// Without a browser here, at the least budget, with nothing granted.
	host, server = writeHost(t, tools.Env{Budget: 1000}, noTokens)
	server.SetScopes("read")
	hosttest.Contains(t, host.Text("connect_strava", nil), "api_policy")
	address := server.Authorize(link.FindString(host.Text("connect_strava", hosttest.Args{"agreed": true})))
	hosttest.Contains(t, host.Text("connect_strava", hosttest.Args{"address": address}),
		"Connected", "cannot read activities")
}
