// Samplefit writes a FIT file of a half-hour ride at 250 W to standard output.
package main

import (
	"io"
	"log"
	"os"
	"time"

	"github.com/muktihari/fit/encoder"
	"github.com/muktihari/fit/profile/filedef"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
)

func main() {
	const seconds = 1800
	start := time.Date(2026, time.June, 7, 9, 0, 0, 0, time.UTC)
	ride := filedef.NewActivity()
	ride.FileId.SetType(typedef.FileActivity).SetManufacturer(typedef.ManufacturerDevelopment).SetTimeCreated(start)
	for s := range seconds + 1 {
		record := mesgdef.NewRecord(nil).SetTimestamp(start.Add(time.Duration(s) * time.Second))
		record.SetDistanceScaled(9 * float64(s)).SetSpeedScaled(9)
		record.SetPower(uint16(245 + s%11)).SetHeartRate(uint8(140 + s%7))
		ride.Records = append(ride.Records, record)
	}
	session := mesgdef.NewSession(nil).SetSport(typedef.SportCycling)
	session.SetStartTime(start).SetTimestamp(start.Add(seconds * time.Second))
	session.SetTotalElapsedTimeScaled(seconds).SetTotalTimerTimeScaled(seconds).SetTotalDistanceScaled(9 * seconds)
	ride.Sessions = append(ride.Sessions, session)
	file := ride.ToFIT(nil)
	if err := encoder.New(struct{ io.Writer }{os.Stdout}).Encode(&file); err != nil { // hide Seek, which a pipe lacks
		log.Fatal(err)
	}
}
