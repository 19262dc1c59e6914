// Command oracle ray-traces what view=mask should show, as a PNG on standard output,
// or with --date what view=hours should, as JSON.
package main

import (
	"cmp"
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
	if err := run(context.Background(), &o); err != nil {
		log.Fatal(err)
	}
}

// run fails if any data failed to load, since the missing terrain or buildings would have cast no shadow.
func run(ctx context.Context, o *options) error {
	data, err := site.Open(ctx, source.Options{Terrain: o.Terrain, Buildings: o.Buildings}, site.Options{Scene: o.Scene})
	if err != nil {
		return err
	}
	eye := globe.Place{Lon: o.Camera[0], Lat: o.Camera[1], Height: o.Camera[2]}
	width, height := o.Size[0], o.Size[1]
	view := globe.NewView(globe.Camera{Place: eye, Heading: o.Camera[3], Pitch: o.Camera[4]}, o.FOV, width, height)
	rayAt := func(x, y int) globe.Ray {
		return view.Ray(float64(2*x+1)/float64(width)-1, 1-float64(2*y+1)/float64(height))
	}

	study, err := data.Studies().At(ctx, eye, sun.WholeDay())
	if err != nil {
		return err
	}
	caster := study.Caster()
	if o.Date != "" {
		return cmp.Or(writeHours(caster, o, rayAt), caster.Err())
	}
	toSun := eye.Frame().Direction(o.Sun[0], o.Sun[1])
	mask := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			mask.SetRGBA(x, y, maskAlong(caster, rayAt(x, y), toSun))
		}
	}
	return cmp.Or(png.Encode(os.Stdout, mask), caster.Err())
}

// surfaceAlong steps back from the hit, which puts the point in front of a wall as well as above the ground.
func surfaceAlong(caster *raycast.Caster, ray globe.Ray) (point mgl64.Vec3, found bool) {
	hit, found := caster.Cast(ray)
	return ray.At(hit.DistanceM - 0.001), found
}

func maskAlong(caster *raycast.Caster, ray globe.Ray, toSun mgl64.Vec3) color.RGBA {
	point, found := surfaceAlong(caster, ray)
	switch {
	case !found:
		return color.RGBA{B: 255, A: 255}
	case isLit(caster, point, toSun):
		return color.RGBA{255, 255, 255, 255}
	default:
		return color.RGBA{A: 255}
	}
}

// isLit also darkens a feathered margin of the terrain where it is back-facing. A margin stops no ray of light.
func isLit(caster *raycast.Caster, point, toSun mgl64.Vec3) bool {
	const stepM = 0.5
	ahead := globe.PlaceOf(point.Add(toSun.Mul(stepM)))
	backFacing := ahead.Height+raycast.ClearanceM < caster.GroundM(ahead.Lon, ahead.Lat)
	return !backFacing && caster.Sunlit(globe.PlaceOf(point), toSun)
}
