package pager_test

import (
	"fmt"
	"log"

	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A page has room for 10 rows, and ends after 8 because a lap starts there.
func ExampleNew() {
	cost := func(int) int { return 10 }
	plan, err := pager.New(streams.Span{First: 0, Last: 19}, cost, 100, []int{8})
	if err != nil {
		log.Fatal(err)
	}
	for number := 1; number <= plan.Pages(); number++ {
		fmt.Println(number, plan.Page(number))
	}
	// Output:
	// 1 {0 7}
	// 2 {8 17}
	// 3 {18 19}
}
