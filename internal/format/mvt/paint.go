package mvt

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/project"
	"golang.org/x/image/vector"

	"gnomon/globe"
)

const sidePx = globe.TileCells + 2

// The colours have little contrast, so that shadows stay the strongest feature of the image.
var colours = [mapClassCount]color.NRGBA{
	town:  {164, 163, 150, 230},
	green: {112, 143, 96, 215},
	water: {96, 134, 164, 255},
	path:  {186, 182, 166, 150},
	road:  {198, 196, 190, 255},
}

// Paint rasterises a tile's base map, with a border of one pixel. Land that is neither town nor green is transparent.
func Paint(tile globe.Address, contents []*Content) *image.RGBA {
	canvas := image.NewRGBA(image.Rect(0, 0, sidePx, sidePx))
	p := painter{vector.NewRasterizer(sidePx, sidePx), tile.Area(), math.Ldexp(globe.TileCells, tile.Z), false}
	pixelM := tile.WidthM() / globe.TileCells
	for class, colour := range colours {
		// Areas and lines are drawn in separate passes, since opposite windings would cancel.
		for _, lines := range [...]bool{false, true} {
			p.Reset(sidePx, sidePx)
			p.used = false
			for _, content := range contents {
				for i := range content.shapes {
					if s := &content.shapes[i]; int(s.class) == class && s.widthM > 0 == lines {
						p.add(s, s.widthM/pixelM/2)
					}
				}
			}
			if p.used {
				p.Draw(canvas, canvas.Rect, image.NewUniform(colour), image.Point{})
			}
		}
	}
	canvas.Rect = canvas.Rect.Sub(image.Pt(1, 1))
	return canvas
}

type painter struct {
	*vector.Rasterizer
	area         globe.Area
	pixelsPerMap float64
	used         bool
}

func (p *painter) pixel(onMap orb.Point) orb.Point {
	return orb.Point{(onMap[0]-p.area.Left)*p.pixelsPerMap + 1, (onMap[1]-p.area.Top)*p.pixelsPerMap + 1}
}

func (p *painter) add(s *shape, radiusPx float64) {
	near := orb.Bound{Max: orb.Point{sidePx, sidePx}}.Pad(radiusPx + 1)
	if !near.Intersects(orb.Bound{Min: p.pixel(s.bound.Min), Max: p.pixel(s.bound.Max)}) {
		return
	}
	for _, line := range s.lines {
		pixels := project.LineString(slices.Clone(line), p.pixel)
		if radiusPx == 0 {
			p.fill(clip.Ring(near, orb.Ring(pixels)))
			continue
		}
		for _, part := range clip.LineString(near, pixels) {
			for i := 1; i < len(part); i++ {
				p.stroke(part[i-1], part[i], radiusPx)
			}
		}
	}
}

// stroke draws a segment with round caps, which also make the join with the next segment.
func (p *painter) stroke(from, to orb.Point, radiusPx float64) {
	steps := int(min(2+radiusPx/2, 12))
	heading := math.Atan2(to[1]-from[1], to[0]-from[0])
	outline := make([]orb.Point, 0, 2*(steps+1))
	for end, centre := range [...]orb.Point{to, from} {
		for step := range steps + 1 {
			sin, cos := math.Sincos(heading + math.Pi*(float64(end)+float64(step)/float64(steps)-0.5))
			outline = append(outline, orb.Point{centre[0] + radiusPx*cos, centre[1] + radiusPx*sin})
		}
	}
	p.fill(outline)
}

func (p *painter) fill(outline []orb.Point) {
	if len(outline) < 3 {
		return
	}
	p.used = true
	p.MoveTo(float32(outline[0][0]), float32(outline[0][1]))
	for _, point := range outline[1:] {
		p.LineTo(float32(point[0]), float32(point[1]))
	}
	p.ClosePath()
}
