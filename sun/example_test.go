package sun_test

import (
	"fmt"
	"time"

	"gnomon/globe"
	"gnomon/sun"
)

// This is the worked example of NREL's report on its Solar Position Algorithm.
func ExampleAt() {
	golden := globe.Place{Lon: -105.1786, Lat: 39.742476, Height: 1830}
	instant, _ := time.Parse(time.RFC3339, "2003-10-17T12:30:30-07:00")
	position := sun.At(instant, golden)
	fmt.Printf("azimuth %.2f°, elevation %.2f°\n", position.Azimuth, position.ApparentElevation)
	// Output: azimuth 194.34°, elevation 39.89°
}

// A civil day is 23 hours long when the clocks go forward.
func ExampleZone_Day() {
	vienna, _ := time.LoadLocation("Europe/Vienna")
	start, end := sun.ZoneOf(vienna).Day(sun.Date{Year: 2026, Month: time.March, Day: 29})
	fmt.Println(end.Sub(start))
	// Output: 23h0m0s
}
