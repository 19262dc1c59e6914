package mvt

import (
	"image"
	"image/color"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"golang.org/x/image/vector"

	"gnomon/globe"
)

const sidePx = globe.TileCells + 2

// The colours are close to one another, so that shadows stay the strongest thing in the picture.
var colours = [covers]color.NRGBA{
	town:  {164, 163, 150, 230},
	green: {112, 143, 96, 215},
	water: {96, 134, 164, 255},
	path:  {186, 182, 166, 150},
	road:  {198, 196, 190, 255},
}

// Paint returns the base map of a tile, with a border of one pixel. Land that is neither town nor green is clear.
func Paint(tile globe.Address, contents []*Content) *image.RGBA {
	picture, area := image.NewRGBA(image.Rect(0, 0, sidePx, sidePx)), tile.Area()
	b := brush{Rasterizer: vector.NewRasterizer(sidePx, sidePx), area: area, pixelsPerMap: math.Ldexp(globe.TileCells, tile.Z)}
	pixelM := tile.WidthM() / globe.TileCells
	for cover, colour := range colours {
		// Areas and lines apart: they may wind opposite ways, and would cancel.
		for _, lines := range [...]bool{false, true} {
			b.Reset(sidePx, sidePx)
			b.used = false
			for _, content := range contents {
				for i := range content.shapes {
					if s := &content.shapes[i]; int(s.cover) == cover && s.widthM > 0 == lines {
						b.add(s, s.widthM/pixelM/2)
					}
				}
			}
			if b.used {
				b.Draw(picture, picture.Rect, image.NewUniform(colour), image.Point{})
			}
		}
	}
	picture.Rect = picture.Rect.Sub(image.Pt(1, 1))
	return picture
}

type brush struct {
	*vector.Rasterizer
	area         globe.Area
	pixelsPerMap float64
	used         bool
}

func (b *brush) pixel(onMap orb.Point) orb.Point {
	return orb.Point{(onMap[0]-b.area.Left)*b.pixelsPerMap + 1, (onMap[1]-b.area.Top)*b.pixelsPerMap + 1}
}

func (b *brush) add(s *shape, radiusPx float64) {
	near := orb.Bound{Max: orb.Point{sidePx, sidePx}}.Pad(radiusPx + 1)
	if !near.Intersects(orb.Bound{Min: b.pixel(s.bound.Min), Max: b.pixel(s.bound.Max)}) {
		return
	}
	for _, line := range s.lines {
		pixels := make(orb.LineString, len(line))
		for i, point := range line {
			pixels[i] = b.pixel(point)
		}
		if radiusPx == 0 {
			b.fill(clip.Ring(near, orb.Ring(pixels)))
			continue
		}
		for _, part := range clip.LineString(near, pixels) {
			for i := 1; i < len(part); i++ {
				b.stroke(part[i-1], part[i], radiusPx)
			}
		}
	}
}

// stroke fills a segment with round ends, which also joins it to the next.
func (b *brush) stroke(from, to orb.Point, radiusPx float64) {
	steps, heading := int(min(2+radiusPx/2, 12)), math.Atan2(to[1]-from[1], to[0]-from[0])
	outline := make([]orb.Point, 0, 2*(steps+1))
	for end, centre := range [...]orb.Point{to, from} {
		for step := range steps + 1 {
			sin, cos := math.Sincos(heading + math.Pi*(float64(end)+float64(step)/float64(steps)-0.5))
			outline = append(outline, orb.Point{centre[0] + radiusPx*cos, centre[1] + radiusPx*sin})
		}
	}
	b.fill(outline)
}

func (b *brush) fill(outline []orb.Point) {
	if len(outline) < 3 {
		return
	}
	b.used = true
	b.MoveTo(float32(outline[0][0]), float32(outline[0][1]))
	for _, point := range outline[1:] {
		b.LineTo(float32(point[0]), float32(point[1]))
	}
	b.ClosePath()
}
