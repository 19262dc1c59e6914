package study_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

// The hours of sun at a point. Options with no sources open the demo, which has this gorge in Langtang.
func Example() {
	ctx := context.Background()
	data, err := source.Open(ctx, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	const lon, lat = 85.38, 28.155
	date := sun.Date{Year: 2026, Month: time.November, Day: 5}
	day, err := study.NewWorld(data).Day(ctx, lon, lat, date, source.ZoneAt(lon, lat))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f of %.1f hours, from %s\n", day.SunHours, day.PossibleHours, day.FirstSun.Format("15:04"))
	// Output: 8.1 of 10.9 hours, from 08:16
}

// A measure of one's own is a weighted sum. This one is the share of light that comes from the zenith, on the open sea
// and under a proposed tree there.
func ExampleStudy_Measure() {
	ctx := context.Background()
	data, err := source.Open(ctx, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	job := spec.Job{Phase: scene.After}
	job.Trees = []scene.Tree{{Lon: -40, Lat: 30, HeightM: 10, WidthM: 8}}
	s, err := study.New(ctx, study.NewWorld(data), job, nil, source.ZoneAt(-40, 30))
	if err != nil {
		log.Fatal(err)
	}
	overhead := func(v raycast.Visibility) (shares []float64) {
		weight := func(_ int, sensor *raycast.Sensor) float64 { return sensor.Normal[2] }
		for _, total := range study.Sum(v, []raycast.Direction{{Elevation: 90}}, weight) {
			shares = append(shares, total.Shaded/total.Unshaded)
		}
		return shares
	}
	up := study.Normal(0, 90)
	fmt.Println(s.Measure(overhead,
		raycast.Sensor{Place: globe.Place{Lon: -40, Lat: 30.001, Height: 1}, Normal: up},
		raycast.Sensor{Place: globe.Place{Lon: -40, Lat: 30.00002, Height: 1}, Normal: up}))
	// Output: [1 0] <nil>
}
