// Command oracle ray-traces what view=mask should show, as a PNG on standard output,
// or with --date what view=hours should, as JSON.
package main

import (
	"context"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"

	"github.com/alecthomas/kong"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/server/site"
	"gnomon/raycast"
	"gnomon/source"
	"gnomon/sun"
)

type options struct {
	Camera []float64 `required:"" placeholder:"LON,LAT,HEIGHT,HEADING,PITCH"`
	Sun    []float64 `placeholder:"AZIMUTH,ELEVATION"`
	Date   string
	Every  int     `default:"20" help:"The pixels between those whose hours are traced."`
	Size   []int   `default:"960,540"`
	FOV    float64 `default:"60"`

	Terrain, Buildings []string `sep:"none"`
	Scene              string
}

func main() {
	var o options
	kong.Parse(&o)
	sources := source.Options{Terrain: o.Terrain, Buildings: o.Buildings}
	data, err := site.Open(context.Background(), sources, site.Options{Scene: o.Scene})
	if err != nil {
		log.Fatal(err)
	}
	camera := globe.Camera{Place: globe.Place{Lon: o.Camera[0], Lat: o.Camera[1], Height: o.Camera[2]}, Heading: o.Camera[3], Pitch: o.Camera[4]}
	width, height := o.Size[0], o.Size[1]
	view := globe.NewView(camera, o.FOV, width, height)
	rayAt := func(x, y int) globe.Ray {
		return view.Ray(float64(2*x+1)/float64(width)-1, 1-float64(2*y+1)/float64(height))
	}

	study, err := data.Studies().At(context.Background(), camera.Place, sun.WholeDay())
	if err != nil {
		log.Fatal(err)
	}
	tracer := study.Tracer()
	if o.Date != "" {
		if err := writeHours(tracer, &o, rayAt); err != nil {
			log.Fatal(err)
		}
		return
	}
	toSun := camera.Frame().Direction(o.Sun[0], o.Sun[1])
	mask := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			mask.SetRGBA(x, y, maskAlong(tracer, rayAt(x, y), toSun))
		}
	}
	if err := png.Encode(os.Stdout, mask); err != nil {
		log.Fatal(err)
	}
}

func maskAlong(tracer *raycast.Caster, ray globe.Ray, toSun mgl64.Vec3) color.RGBA {
	hit, found := tracer.Cast(ray)
	switch {
	case !found:
		return color.RGBA{B: 255, A: 255}
	// Stepping back puts the point in front of a wall as well as above the ground.
	case isLit(tracer, ray.At(hit.DistanceM-0.001), toSun):
		return color.RGBA{255, 255, 255, 255}
	default:
		return color.RGBA{A: 255}
	}
}

// isLit also darkens a margin that faces away from the sun. It casts nothing, so no ray would.
func isLit(tracer *raycast.Caster, point, toSun mgl64.Vec3) bool {
	const stepM = 0.5
	ahead := globe.PlaceOf(point.Add(toSun.Mul(stepM)))
	facesAway := ahead.Height+raycast.ClearanceM < tracer.GroundM(ahead.Lon, ahead.Lat)
	return !facesAway && tracer.Sunlit(globe.PlaceOf(point), toSun)
}
