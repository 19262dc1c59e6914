package tiling

import (
	"slices"

	"gnomon/globe"
)

// downsample averages four children into their parent. Any may be nil.
func downsample(children [4][]float32) []float32 {
	const half = tilePx / 2
	heightsM := slices.Repeat([]float32{noData}, tilePx*tilePx)
	for quadrant, child := range children {
		for row := range len(child) / (2 * tilePx) {
			upper := (*[tilePx]float32)(child[2*row*tilePx:])
			lower := (*[tilePx]float32)(child[(2*row+1)*tilePx:])
			meansM := (*[half]float32)(heightsM[(quadrant>>1*half+row)*tilePx+quadrant&1*half:])
			for i := range meansM {
				meansM[i] = (upper[2*i] + upper[2*i+1] + lower[2*i] + lower[2*i+1]) / 4
			}
		}
	}
	return heightsM
}

// quadrantOf returns a tile's part of its parent's 512 pixels.
func quadrantOf(parent []float32, tile globe.Address) []float32 {
	heightsM := make([]float32, 0, tilePx*tilePx)
	for row := range tilePx {
		heightsM = append(heightsM, parent[(tile.Y&1*tilePx+row)*2*tilePx+tile.X&1*tilePx:][:tilePx]...)
	}
	return heightsM
}

// upsample interpolates a tile from an ancestor. If that may be padded, only the tile's own part of it is read.
func upsample(ancestor []float32, address globe.Address, ancestorZoom int, padded bool) []float32 {
	west, north, side := address.Within(ancestorZoom)
	heightsM := make([]float32, tilePx*tilePx)
	position := func(start float64, pixel int) float64 {
		within := (float64(pixel)+0.5)*side - 0.5
		if padded {
			within = min(max(within, 0), side*tilePx-1)
		}
		return min(max(start*tilePx+within, 0), tilePx-1)
	}
	for i := range heightsM {
		heightsM[i] = bilinear(ancestor, tilePx, position(west, i%tilePx), position(north, i/tilePx))
	}
	return heightsM
}

// bilinear samples a square of values at a position within it.
func bilinear(values []float32, side int, x, y float64) float32 {
	left, top := int(x), int(y)
	right, bottom := min(left+1, side-1), min(top+1, side-1)
	across := func(row int) float64 {
		first := float64(values[row*side+left])
		return first + (float64(values[row*side+right])-first)*(x-float64(left))
	}
	upper := across(top)
	return float32(upper + (across(bottom)-upper)*(y-float64(top)))
}
