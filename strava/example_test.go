package strava_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/mcp-strava/mcp-strava/strava"
)

func ExampleClient_Activity() {
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id": 1234, "name": "Sunday hills", "sport_type": "Ride", "distance": 78200}`)
	}))
	defer standIn.Close()

	client := strava.New(func() strava.Config { return strava.Config{APIURL: standIn.URL, AccessToken: "token"} })
	defer client.Close()
	a, err := client.Activity(context.Background(), "1234")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(a.Name, a.Distance.Float(), a.AveragePower.Known())
	// Output: Sunday hills 78200 false
}
