// Command exact makes a raster as gnomon hours does, and prints how far a seeded sample of its cells is from exact rays
// at the same instants.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/alecthomas/kong"

	"gnomon/globe"
	"gnomon/internal/server/site"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/sun"
)

type options struct {
	BBox    []float64 `name:"bbox" required:"" placeholder:"W,S,E,N"`
	Date    string    `required:""`
	To      string
	Step    int `default:"5"`
	Cell    float64
	Samples int `default:"40" help:"How many cells to check."`

	Terrain, Buildings, Trees []string `sep:"none"`
}

func main() {
	var o options
	kong.Parse(&o)
	if err := run(context.Background(), &o); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o *options) error {
	data, err := site.Open(ctx, source.Options{Terrain: o.Terrain, Buildings: o.Buildings, Trees: o.Trees}, site.Options{})
	if err != nil {
		return err
	}
	var area globe.Area
	area.Left, area.Bottom = globe.MercatorOf(o.BBox[0], o.BBox[1])
	area.Right, area.Top = globe.MercatorOf(o.BBox[2], o.BBox[3])
	middle := area.Centre()
	period := sun.WholeDay()
	period.StepMin = o.Step
	if period.From, err = sun.ParseDate(o.Date); err != nil {
		return err
	}
	if period.To, err = sun.ParseDate(cmp.Or(o.To, o.Date)); err != nil {
		return err
	}
	study, err := data.Studies().At(ctx, middle, period)
	if err != nil {
		return err
	}
	raster, err := study.Raster(area, o.Cell, nil)
	if err != nil {
		return err
	}

	caster := study.Caster()
	zone := source.ZoneAt(middle.Lon, middle.Lat)
	random := rand.New(rand.NewPCG(1, 1))
	offMin := make([]float64, o.Samples)
	var meanMin, biasMin float64
	for i := range offMin {
		column, row := random.IntN(raster.Columns), random.IntN(raster.Rows)
		var place globe.Place
		place.Lon, place.Lat = globe.LonLatOf(
			raster.Left+(float64(column)+0.5)*raster.Cell, raster.Top+(float64(row)+0.5)*raster.Cell)
		place.Height = caster.SurfaceM(place.Lon, place.Lat)
		exact := exactHours(caster, place, sun.Samples(&period, period.From, place, zone, math.MaxInt))
		moreMin := 60 * (float64(raster.Hours[row*raster.Columns+column]) - exact)
		offMin[i] = math.Abs(moreMin)
		meanMin += offMin[i] / float64(o.Samples)
		biasMin += moreMin / float64(o.Samples)
	}
	fmt.Printf("%d cells against exact rays, in minutes a day: %+.3f in the mean, %.3f either way, %.2f at most\n",
		o.Samples, biasMin, meanMin, slices.Max(offMin))
	return caster.Err()
}

func exactHours(caster *raycast.Caster, place globe.Place, samples []sun.Sample) (hours float64) {
	exact := raycast.Exact{SensorGrid: raycast.NewSensorGrid(raycast.Sensor{Place: place}), Caster: caster}
	for _, sample := range samples {
		position := sun.At(sample.Instant, place)
		day := scene.YearDayAt(sample.Instant, place.Lon)
		from := raycast.Direction{Azimuth: position.Azimuth, Elevation: position.ApparentElevation, Day: day}
		hours += sample.Hours * exact.Light(exact.All, []raycast.Direction{from})[0]
	}
	return hours
}
