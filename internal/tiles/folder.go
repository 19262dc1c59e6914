package tiles

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/memo"
)

const folderCacheBytes = 64 << 20

// HeightFolder is a z/x/y.png folder of Terrarium tiles. It covers the area of
// its deepest ones.
type HeightFolder struct {
	name     string
	files    fs.FS
	coverage coverage
	// pixels returns a tile's heights, or nil where the folder has none.
	pixels func(globe.Address) []float32
}

// OpenHeightFolder lists a folder's tiles and checks that they are heights.
// The name is for messages.
func OpenHeightFolder(name string, files fs.FS) (*HeightFolder, error) {
	deepest, err := deepestTiles(files)
	if err != nil {
		return nil, err
	}
	f := &HeightFolder{name: name, files: files, coverage: newCoverage(deepest)}
	f.pixels = memo.New(folderCacheBytes, func(heightsM []float32) int { return 4 * len(heightsM) }, f.load)

	// One bad tile is passed over when it is read; a folder of them is a mistake.
	const mostTried = 16
	for i := 0; i < len(deepest); i += 1 + len(deepest)/mostTried {
		var heightsM []float32
		if heightsM, err = f.read(deepest[i]); err != nil {
			err = fmt.Errorf("%s.png: %w", deepest[i], err)
		} else if slices.ContainsFunc(heightsM, func(heightM float32) bool { return !isNoData(heightM) }) {
			return f, nil
		} else {
			err = fmt.Errorf("%s.png holds no heights on Earth when read as Terrarium", deepest[i])
		}
	}
	return nil, err
}

func deepestTiles(files fs.FS) ([]globe.Address, error) {
	zooms, err := numbered(files, ".", "")
	if err != nil {
		return nil, err
	}
	for _, z := range slices.Backward(zooms) {
		columns, err := numbered(files, strconv.Itoa(z), "")
		if err != nil {
			return nil, err
		}
		var found []globe.Address
		for _, x := range columns {
			rows, err := numbered(files, fmt.Sprintf("%d/%d", z, x), ".png")
			if err != nil {
				return nil, err
			}
			for _, y := range rows {
				address := globe.Address{Z: z, X: x, Y: y}
				if !address.Valid() || z == globe.MaxZoom {
					return nil, fmt.Errorf("%s.png is not a z/x/y tile of zoom 0 to %d", address, globe.MaxZoom-1)
				}
				found = append(found, address)
			}
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, errors.New("it holds no z/x/y.png tiles")
}

// numbered returns, in order, the numbers that name a directory's entries.
func numbered(files fs.FS, directory, suffix string) ([]int, error) {
	entries, err := fs.ReadDir(files, directory)
	var numbers []int
	for _, entry := range entries {
		stem, suffixed := strings.CutSuffix(entry.Name(), suffix)
		if number, err := strconv.Atoi(stem); err == nil && suffixed {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Extent returns the north-west and south-east tiles of the area covered.
func (f *HeightFolder) Extent() (first, last globe.Address) {
	return f.coverage.first, f.coverage.last
}

func (f *HeightFolder) read(address globe.Address) ([]float32, error) {
	file, err := fs.ReadFile(f.files, address.String()+".png")
	if err != nil {
		return nil, err
	}
	return decodeTerrarium(file)
}

// load makes up for a tile that is missing or corrupt: from its children if it
// has any, else from the nearest ancestor.
func (f *HeightFolder) load(address globe.Address) []float32 {
	if !f.coverage.holds[address] {
		return nil
	}
	heightsM, err := f.read(address)
	if err == nil {
		return heightsM
	}
	deepest := address.Z == f.coverage.zoom
	if deepest || !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("height tile unusable, filled in from another zoom", "source", f.name, "tile", address, "cause", err)
	}
	if !deepest {
		return f.fromChildren(address)
	}
	for zoom := address.Z - 1; zoom >= max(0, address.Z-mostZoomsAbove); zoom-- {
		if ancestor, err := f.read(address.Ancestor(zoom)); err == nil {
			return enlarge(ancestor, address, zoom)
		}
	}
	return nil
}

func (f *HeightFolder) fromChildren(address globe.Address) []float32 {
	const half = tilePx / 2
	heightsM := slices.Repeat([]float32{noData}, tilePx*tilePx)
	for quadrant := range 4 {
		child := f.pixels(address.Child(quadrant))
		for i := range len(child) / 4 {
			column, row := i%half, i/half
			four := child[2*row*tilePx+2*column:]
			heightsM[(quadrant>>1*half+row)*tilePx+quadrant&1*half+column] = (four[0] + four[1] + four[tilePx] + four[tilePx+1]) / 4
		}
	}
	return heightsM
}

// enlarge resamples a tile from its part of an ancestor alone: the rest may be padding.
func enlarge(ancestor []float32, address globe.Address, ancestorZoom int) []float32 {
	west, north, side := address.Within(ancestorZoom)
	heightsM := make([]float32, tilePx*tilePx)
	position := func(start float64, pixel int) float64 {
		return start*tilePx + min(max((float64(pixel)+0.5)*side-0.5, 0), side*tilePx-1)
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
