package study

import (
	"image"

	"gnomon/globe"
	"gnomon/raycast"
)

// A worker takes a square block of spellBlockSide cells at a time, and casts it in sensor grids of up to maxGridSide.
const spellBlockSide, maxGridSide = 64, 16

// fillBySpells measures a block whose spells must be timed. Its sensor grids are whole even where they reach out of the
// raster, so that a cell has the same neighbours, and so the same value, in any raster.
func (s *Study) fillBySpells(c *rayContext, r *Raster, block image.Rectangle) {
	measureNear := func(place globe.Place) Measure {
		return TimedHours(s.schedule(place, s.job.StepMin, rasterInstants))
	}
	middle := block.Min.Add(block.Size().Div(2))
	measure := measureNear(c.cellSensor(r, middle).Place)
	for _, square := range squares(block, r.gridSide(middle.Y)) {
		if !square.Overlaps(r.bounds()) || c.ctx.Err() != nil {
			continue
		}
		cells := squares(square, 1)
		sensors := make([]raycast.Sensor, len(cells))
		for i, cell := range cells {
			sensors[i] = c.cellSensor(r, cell.Min)
		}
		// Solar time and the sun's elevation depend on the place, but 2 km moves them by only a few seconds.
		if spellBlockSide*r.Cell*globe.MapWidthM(sensors[0].Lat) > 4000 {
			measure = measureNear(sensors[len(sensors)/2].Place)
		}
		for i, hours := range measure(c.visibility(sensors...)) {
			if cells[i].In(r.bounds()) {
				r.Hours[cells[i].Min.Y*r.Columns+cells[i].Min.X] = float32(hours)
			}
		}
	}
}

// gridSide returns the cells along a sensor grid's side at a row: a power of two, so that grids fill a block.
func (r *Raster) gridSide(row int) int {
	_, lat := globe.LonLatOf(0, r.Top+float64(row)*r.Cell)
	side := maxGridSide
	for side > 1 && float64(side)*r.Cell*globe.MapWidthM(lat) > raycast.MaxGridWidthM {
		side /= 2
	}
	return side
}
