package shadows_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
	"gnomon/shadows"
)

// furrows is ground of steep ridges both ways, with data down to zoom 13.
type furrows map[globe.Address]*terrain.HeightGrid

func (f furrows) Grid(address globe.Address) *terrain.HeightGrid {
	if f[address] == nil {
		grid := terrain.NewHeightGrid(address)
		grid.Final = address.Z == 13
		for i := range grid.HeightsM {
			grid.HeightsM[i] = float32(20 * (i%terrain.GridSide%2 + i/terrain.GridSide%2))
		}
		f[address] = grid
	}
	return f[address]
}

func TestAHorizonMapCoversItsReceiversAndStepsOverNoCell(t *testing.T) {
	ground := terrain.NewQuadtree(furrows{})
	Check(t, func(t *rapid.T) {
		place := globe.Place{Lon: 11.4, Lat: 47.3, Height: math.Pow(10, Between(t, "height", 2, 4))}
		camera := globe.Camera{Place: place, Heading: Between(t, "heading", 0, 360), Pitch: Between(t, "pitch", -90, -40)}
		view := globe.NewView(camera, 60, 480, 270)
		snapped := view.Snapped(2)
		ray := view.Ray(Between(t, "x", -1, 1), Between(t, "y", -1, 1))
		point := ray.At(place.Height / -ray.Direction.Dot(place.Up()))
		toSun := place.Frame().Direction(Between(t, "azimuth", 0, 360), Between(t, "elevation", 1, 30))
		in := input(&snapped, toSun, shadows.DefaultSettings(), cube(point, Between(t, "size", 1, place.Height/4)))
		in.Sweeps = true
		setup := shadows.Fit(in, noCasters, nil)
		casters := make([][]terrain.Selected, setup.Lists())
		ground.SelectOccluders(setup, casters)

		layer := 0
		for point.Sub(view.Eye).Dot(view.Forward) >= setup.Cascades[layer].Depths.High {
			layer++
		}
		h, light := setup.Horizon(layer, casters[layer]), &setup.Light
		for name, c := range map[string]struct {
			value   float64
			covered shadows.Range
		}{
			"x":       {light.Point(point)[0], h.X},
			"y":       {light.Point(point)[1], h.Y},
			"sunward": {point.Sub(light.Origin).Dot(light.Sunward), h.Sunward},
		} {
			Near(t, name, c.value, (c.covered.Low+c.covered.High)/2, c.covered.Length()/2)
		}
		if size := setup.Settings.MapSize; h.Texels[0]*h.Texels[1] > size*size/2 || (h.Texels[0]|h.Texels[1]|h.FarRows)%2 != 0 {
			t.Fatalf("the map has %v texels and %d far rows", h.Texels, h.FarRows)
		}
		for _, selected := range casters[layer] {
			part, rows := h.FarRowsOf(selected.Patch, light)
			cellM := 1.001 * selected.Patch.CellM
			if h.TexelM[1] > cellM || rows > 0 && (part.Length()/rows > cellM || rows > float64(h.FarRows)) {
				t.Fatalf("cells of %g m have rows of %g m, or %g far rows over %g m", cellM, h.TexelM[1], rows, part.Length())
			}
		}
	})
}

func TestTheGroundIsNotSweptFromOrbitOrAtAPole(t *testing.T) {
	for place, want := range map[globe.Place]bool{
		{Lat: 47, Height: 30e3}: true, {Lat: 78, Height: 500}: true, {Lat: 47, Height: 1e6}: false, {Lat: 89}: false,
	} {
		view := globe.NewView(globe.Camera{Place: place}, 60, 960, 540)
		in := input(&view, place.Up(), shadows.DefaultSettings())
		in.Sweeps = true
		if shadows.Fit(in, noCasters, nil).Sweeps != want {
			t.Errorf("at %+v, Sweeps is not %v", place, want)
		}
	}
}
