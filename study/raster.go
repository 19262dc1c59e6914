package study

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"runtime"
	"sync"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/raycast"
)

const (
	// MaxCells bounds a raster, which takes four bytes for each.
	MaxCells = 50_000_000
	// By default, a raster has at least minSide cells along its longer side, and at most maxDefaultCells in all.
	minSide, maxDefaultCells = 256, 2048 * 2048
	// buildingZoom has cells of about a metre.
	buildingZoom = 17
	// rasterInstants is each minute of a year.
	rasterInstants = 366 * 24 * 60
)

// Raster is the mean hours of sun a day on the topmost surface, at the centres of square cells.
type Raster struct {
	// Its corner and the side of a cell are on the unit Web Mercator map.
	Left, Top, Cell float64
	Columns, Rows   int
	// Hours holds rows from the north.
	Hours []float32
	// CoarseShare is the share of the cells whose terrain is only the coarse globe.
	CoarseShare float64
	Data        Data
}

// CellM is the side of a cell in the raster's middle.
func (r *Raster) CellM() float64 { return r.Cell * globe.MapWidthM(r.Area().Centre().Lat) }

// Area is what its cells cover.
func (r *Raster) Area() globe.Area {
	right, bottom := r.Left+r.Cell*float64(r.Columns), r.Top+r.Cell*float64(r.Rows)
	return globe.Area{Left: r.Left, Top: r.Top, Right: right, Bottom: bottom}
}

func (r *Raster) bounds() image.Rectangle { return image.Rect(0, 0, r.Columns, r.Rows) }

// centre returns a cell's position on the map. It counts from the map's corner, so it is the same in any raster.
func (r *Raster) centre(column, row int) (x, y float64) {
	x = math.RoundToEven(r.Left/r.Cell) + float64(column) + 0.5
	y = math.RoundToEven(r.Top/r.Cell) + float64(row) + 0.5
	return x * r.Cell, y * r.Cell
}

// layOut covers an area with cells of a side, whose edges fall on those of tiles if their sizes allow.
func layOut(area globe.Area, cell float64) (r *Raster, cells float64) {
	const slack = 0.01 // of a cell: bounds are written to a few decimals
	left, top := math.Floor(area.Left/cell+slack), math.Floor(area.Top/cell+slack)
	columns, rows := max(1, math.Ceil(area.Right/cell-slack)-left), max(1, math.Ceil(area.Bottom/cell-slack)-top)
	r = &Raster{Left: left * cell, Top: top * cell, Cell: cell, Columns: int(columns), Rows: int(rows)}
	return r, columns * rows
}

// Raster measures the job's period over an area, on all cores. With a cellM of 0, the cells are the terrain's own,
// or about a metre wide among buildings. progress is called by one goroutine at a time.
func (s *Study) Raster(area globe.Area, cellM float64, progress Progress) (*Raster, error) {
	c := s.rayContext(s.shown, area)
	cell := cellM / globe.MapWidthM(area.Centre().Lat)
	if cellM == 0 {
		cell = c.defaultCell(area)
	}
	r, cells := layOut(area, cell)
	if cells > MaxCells {
		const advice = "make it smaller, or its cells larger"
		return nil, fmt.Errorf("the area has %.0f cells, and the limit is %d: %s", cells, MaxCells, advice)
	}
	r.Hours = make([]float32, r.Columns*r.Rows)

	fill, blockSide := s.fillBySweeps(), raycast.MaxSweepCells
	if s.job.MinSpellMin > 0 {
		fill, blockSide = s.fillBySpells, spellBlockSide
	}
	// Blocks are aligned to the whole map, so the first starts at or before the raster's corner.
	corner := image.Pt(int(math.Round(r.Left/r.Cell))%blockSide, int(math.Round(r.Top/r.Cell))%blockSide)
	blocks := squares(image.Rect(-corner.X, -corner.Y, r.Columns, r.Rows), blockSide)
	var done, coarse int
	_ = s.step(progress, 0, len(blocks)) // an ended context is reported below
	var lock sync.Mutex
	workers, failed := errgroup.WithContext(s.ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(blocks) && failed.Err() == nil; i++ {
		workers.Go(func() error {
			own := s.rayContextIn(failed, s.shown, r.Area().Grown(spellBlockSide*r.Cell))
			fill(own, r, blocks[i])
			count := own.countCoarse(r, blocks[i].Intersect(r.bounds()))
			lock.Lock()
			defer lock.Unlock()
			done++
			coarse += count
			return cmp.Or(own.err(), s.step(progress, done, len(blocks)))
		})
	}
	if err := cmp.Or(workers.Wait(), s.ctx.Err()); err != nil {
		return nil, err
	}

	// The middle, the corners and the middles of the sides stand for the area.
	for i := range 9 {
		place := c.cellSensor(r, image.Pt(i%3*(r.Columns-1)/2, i/3*(r.Rows-1)/2)).Place
		r.Data.noteTerrain(c, place, s.toSuns(place, 100))
	}
	r.Data.countBuildings(c, area)
	r.Data.Coarse = coarse > 0
	r.CoarseShare = float64(coarse) / cells
	return r, c.err()
}

// squares covers a rectangle from its top left corner, row by row.
func squares(whole image.Rectangle, side int) (parts []image.Rectangle) {
	for y := whole.Min.Y; y < whole.Max.Y; y += side {
		for x := whole.Min.X; x < whole.Max.X; x += side {
			parts = append(parts, image.Rect(x, y, x+side, y+side))
		}
	}
	return parts
}

func (c *rayContext) defaultCell(area globe.Area) float64 {
	mapM := globe.MapWidthM(area.Centre().Lat)
	cellM, _ := c.groundAt(area.Centre())
	cell := math.Exp2(math.Round(math.Log2(cellM / mapM)))
	var near Data
	near.countBuildings(c, area)
	if near.Buildings+near.Trees+len(c.variant.Added.Clusters)+len(c.variant.Edited.Clusters) > 0 {
		cell = min(cell, math.Ldexp(1.0/globe.TileCells, -buildingZoom))
	}
	for max(area.Right-area.Left, area.Bottom-area.Top) < (minSide-1)*cell && cell*mapM > 0.1 {
		cell /= 2
	}
	for _, cells := layOut(area, cell); cells > maxDefaultCells; _, cells = layOut(area, cell) {
		cell *= 2
	}
	return cell
}

func (c *rayContext) cellSensor(r *Raster, cell image.Point) raycast.Sensor {
	return c.onSurface(globe.LonLatOf(r.centre(cell.X, cell.Y)))
}

// countCoarse counts the cells whose terrain is only the coarse globe.
func (c *rayContext) countCoarse(r *Raster, cells image.Rectangle) (count int) {
	for row := cells.Min.Y; row < cells.Max.Y; row++ {
		for column := cells.Min.X; column < cells.Max.X; column++ {
			x, y := r.centre(column, row)
			grid := c.gridAt(x, y)
			provenance := grid.Provenance
			if grid.Provenances != nil {
				provenance = grid.ProvenanceAt(globe.LonLatOf(x, y))
			}
			if provenance == terrain.Coarse || y < 0 || y > 1 {
				count++
			}
		}
	}
	return count
}

// gridAt returns the finest height grid at a position on the map, or nearest to one that is beyond its edge.
func (c *rayContext) gridAt(x, y float64) *terrain.HeightGrid {
	grid, _ := c.marcher.FinalGrid(x-math.Floor(x), mgl64.Clamp(y, 0, 1-1e-14)) // c.err reports a failure
	return grid
}
