package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/raycast"
	"gnomon/sun"
)

const (
	// MaxCells bounds a raster, which takes four bytes for each.
	MaxCells = 50_000_000
	// A raster whose cell is not given has from minSide along its longer side to usualCells in all.
	minSide, usualCells = 256, 2048 * 2048
	// buildingZoom has cells of about a metre.
	buildingZoom = 17
	// rasterInstants is each minute of a year.
	rasterInstants = 366 * 24 * 60
	// A bundle is at most maxBundleSide cells square, and a job is jobSide.
	maxBundleSide, jobSide = 16, 64
)

// Raster is the mean hours of sun a day on the topmost surface, at the centres of square cells of the unit map.
type Raster struct {
	Left, Top, Cell float64
	Columns, Rows   int
	// Hours holds rows from the north.
	Hours []float32
	// CoarseShare is that of the cells whose ground is only the coarse globe.
	CoarseShare float64
	Data        Data
}

// CellM is the side of a cell in the raster's middle.
func (r *Raster) CellM() float64 { return r.Cell * mapM(r.Area().Centre().Lat) }

// Area is what its cells cover.
func (r *Raster) Area() globe.Area {
	return globe.Area{Left: r.Left, Top: r.Top, Right: r.Left + r.Cell*float64(r.Columns), Bottom: r.Top + r.Cell*float64(r.Rows)}
}

// layOut covers an area with cells of a side, whose edges fall on those of tiles if their sizes allow.
func layOut(area globe.Area, cell float64) (r *Raster, cells float64) {
	const slack = 0.01 // of a cell: bounds are written to a few decimals
	left, top := math.Floor(area.Left/cell+slack), math.Floor(area.Top/cell+slack)
	columns, rows := max(1, math.Ceil(area.Right/cell-slack)-left), max(1, math.Ceil(area.Bottom/cell-slack)-top)
	return &Raster{Left: left * cell, Top: top * cell, Cell: cell, Columns: int(columns), Rows: int(rows)}, columns * rows
}

// Raster works out the state's study over an area, on all cores. With a cellM of 0, the cells are the ground's own,
// or about a metre wide among buildings. progress may be nil, and is called by one goroutine at a time.
func (s *Study) Raster(area globe.Area, cellM float64, progress func(done, total int)) (*Raster, error) {
	shown, _ := s.shown() // New has made it
	v, cell := s.survey(shown, area), cellM/mapM(area.Centre().Lat)
	if cellM == 0 {
		cell = v.usualCell(area)
	}
	r, cells := layOut(area, cell)
	if cells > MaxCells {
		return nil, fmt.Errorf("the area has %.0f cells, and the limit is %d: make it smaller, or its cells larger", cells, MaxCells)
	}
	r.Hours = make([]float32, r.Columns*r.Rows)

	// Jobs lie on a lattice of the whole map, so the first starts at or before the raster's corner.
	left := -(int(math.Round(r.Left/r.Cell)) % jobSide)
	top := -(int(math.Round(r.Top/r.Cell)) % jobSide)
	across := (r.Columns - left + jobSide - 1) / jobSide
	jobs := across * ((r.Rows - top + jobSide - 1) / jobSide)
	done, coarse := 0, 0
	_ = s.step(progress, 0, jobs) // the workers will notice an end
	var next atomic.Int64
	var lock sync.Mutex
	workers, failed := errgroup.WithContext(s.Context)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() (err error) {
			own := s.survey(shown, r.Area().Grown(jobSide*r.Cell))
			for job := int(next.Add(1) - 1); job < jobs && err == nil; job = int(next.Add(1) - 1) {
				count := s.fill(failed, own, r, left+job%across*jobSide, top+job/across*jobSide)
				lock.Lock()
				done, coarse = done+1, coarse+count
				err = cmp.Or(own.err(), s.step(progress, done, jobs), failed.Err())
				lock.Unlock()
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}

	// The middle, the corners and the middles of the sides speak for the area.
	for i := range 9 {
		place := v.cellPlace(r, i%3*(r.Columns-1)/2, i/3*(r.Rows-1)/2)
		r.Data.describe(v, place, s.directions(place, 100))
	}
	r.Data.count(v, area)
	r.Data.Coarse, r.CoarseShare = coarse > 0, float64(coarse)/cells
	return r, v.err()
}

func (v *survey) usualCell(area globe.Area) float64 {
	centre := area.Centre()
	cellM, _ := v.groundAt(centre)
	cell := math.Exp2(math.Round(math.Log2(cellM / mapM(centre.Lat))))
	var near Data
	if near.count(v, area); near.Buildings+len(v.setting.Added.Clusters)+len(v.setting.Edited.Clusters) > 0 {
		cell = min(cell, math.Ldexp(1.0/globe.TileCells, -buildingZoom))
	}
	for max(area.Right-area.Left, area.Bottom-area.Top) < (minSide-1)*cell && cell*mapM(centre.Lat) > 0.1 {
		cell /= 2
	}
	for _, cells := layOut(area, cell); cells > usualCells; _, cells = layOut(area, cell) {
		cell *= 2
	}
	return cell
}

func (v *survey) cellPlace(r *Raster, column, row int) (place globe.Place) {
	place.Lon, place.Lat = globe.LonLatOf(r.Left+(float64(column)+0.5)*r.Cell, r.Top+(float64(row)+0.5)*r.Cell)
	place.Height = v.SurfaceM(place.Lon, place.Lat)
	return place
}

// fill does the job that starts at a cell, and counts its coarse cells. Its bundles are whole even
// where they reach out of the raster, so that a cell has the same neighbours in any raster.
func (s *Study) fill(ctx context.Context, v *survey, r *Raster, left, top int) (coarse int) {
	side := r.bundleSide(top + jobSide/2)
	count := s.counter(v, v.cellPlace(r, left+jobSide/2, top+jobSide/2))
	for bundle := range jobSide / side * jobSide / side {
		x, y := left+bundle%(jobSide/side)*side, top+bundle/(jobSide/side)*side
		if x+side <= 0 || y+side <= 0 || x >= r.Columns || y >= r.Rows || ctx.Err() != nil {
			continue
		}
		places := make([]globe.Place, side*side)
		for i := range places {
			places[i] = v.cellPlace(r, x+i%side, y+i/side)
		}
		// The solar clock and the least elevation go by the place, but 2 km moves them by only a few seconds.
		if jobSide*r.Cell*mapM(places[0].Lat) > 4000 {
			count = s.counter(v, places[side*side/2])
		}
		for i, hours := range count(places) {
			column, row := x+i%side, y+i/side
			if column < 0 || row < 0 || column >= r.Columns || row >= r.Rows {
				continue
			}
			r.Hours[row*r.Columns+column] = float32(hours)
			if _, provenance := v.groundAt(places[i]); provenance == terrain.Coarse {
				coarse++
			}
		}
	}
	return coarse
}

// counter returns what gives the mean hours a day of cells near a place. It takes the study's own step,
// unless spells have to be timed.
func (s *Study) counter(v *survey, near globe.Place) func([]globe.Place) []float64 {
	study := &s.job.Period
	if study.MinSpellMin > 0 {
		schedule := s.schedule(near, study.StepMin, rasterInstants)
		return func(places []globe.Place) []float64 { return v.hours(places, schedule) }
	}
	samples := sun.Samples(study, s.today(), near, s.zone, rasterInstants)
	return func(places []globe.Place) []float64 { return v.steppedHours(places, samples) }
}

// bundleSide returns the cells along a bundle's side at a row: a power of two, so that bundles fill a job.
func (r *Raster) bundleSide(row int) int {
	_, lat := globe.LonLatOf(0, r.Top+float64(row)*r.Cell)
	side := maxBundleSide
	for side > 1 && float64(side)*r.Cell*mapM(lat) > raycast.MaxPacketWidthM {
		side /= 2
	}
	return side
}
