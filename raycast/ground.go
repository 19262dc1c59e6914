package raycast

import (
	"math"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// Over this length a ray is straight in map and height to a fifth of a millimetre.
	straightM = 100.0
	// nudgeM carries a ray over the edge that it stopped at.
	nudgeM = 1e-4
	// Over this length a ray bends on the map by less than a block's margin of half a cell.
	maxSkipM = 2000.0
)

// blockZooms are the sizes of the blocks of cells that a ray may skip, as zooms below a tile's.
var blockZooms = [...]int{0, 3, 5}

// groundKind picks the grid that a ray is tested against: the one that is drawn, or its occluder.
type groundKind func(*terrain.HeightGrid) *terrain.HeightGrid

func drawn(grid *terrain.HeightGrid) *terrain.HeightGrid { return grid }

// blockKey names a block of a grid or of its occluder.
type blockKey struct {
	block      globe.Address
	isOccluder bool
}

// castGround returns the distance to the ground, or limitM if that is nearer.
func (c *Caster) castGround(ray globe.Ray, kind groundKind, limitM float64) float64 {
	enterM, leaveM, crosses := ray.Shell(globe.HighestGroundM + 100)
	if !crosses {
		return limitM
	}
	for distanceM := max(0, enterM); distanceM < min(leaveM, limitM); {
		stepM, hit := c.step(ray, kind, distanceM)
		if hit {
			return min(limitM, distanceM+stepM)
		}
		distanceM += stepM + nudgeM
	}
	return limitM
}

// step follows a ray over one cell, or farther while it is above a whole block of them.
func (c *Caster) step(ray globe.Ray, kind groundKind, distanceM float64) (stepM float64, hit bool) {
	from := globe.PlaceOf(ray.At(distanceM))
	// A line only bends away from the Earth, so it never sinks faster than it does now.
	sink := max(0, -ray.Direction.Dot(from.Up()))
	if math.Abs(from.Lat) > globe.MercatorLimit {
		aboveM := from.Height - globe.CapHeightM(from.Lat)
		if aboveM < nudgeM {
			return 0, true
		}
		return min(straightM, aboveM/sink), false
	}

	grid := kind(c.gridAt(from.Lon, from.Lat))
	column, row := grid.Locate(from.Lon, from.Lat)
	cellM := grid.Address.EquatorWidthM() / globe.TileCells * math.Cos(from.Lat*math.Pi/180)
	reachM := min(straightM, 2*cellM)
	to := globe.PlaceOf(ray.At(distanceM + reachM))
	toColumn, toRow := grid.Locate(to.Lon, to.Lat)
	across, down := toColumn-column, toRow-row
	for _, zoom := range blockZooms {
		width := float64(int(globe.TileCells) >> zoom)
		x, y := max(0, column-grid.Index(0))/width, max(0, row-grid.Index(0))/width
		block := grid.Address
		block.Z += zoom
		block.X = block.X<<zoom + min(int(x), 1<<zoom-1)
		block.Y = block.Y<<zoom + min(int(y), 1<<zoom-1)
		toEdgeM := reachM * width * min(shareToEdge(x-math.Floor(x), across), shareToEdge(y-math.Floor(y), down))
		if aboveM := from.Height - c.highest(grid, block); aboveM > 0 {
			if skipM := min(toEdgeM, aboveM/sink, maxSkipM); skipM > reachM/2 {
				return skipM, false
			}
		}
	}

	u, v := column-math.Floor(column), row-math.Floor(row)
	share := min(1, shareToEdge(u, across), shareToEdge(v, down))

	// Within the cell, the ray's height over the bilinear ground is a quadratic.
	northWest, northEast, southWest, southEast := grid.Cell(int(column), int(row))
	twist := northWest - northEast - southWest + southEast
	rise := (northEast-northWest+twist*v)*across + (southWest-northWest+twist*u)*down
	root := firstRoot(-twist*across*down, to.Height-from.Height-rise, from.Height-grid.Sample(column, row))
	if root <= share {
		return root * reachM, true
	}
	return share * reachM, false
}

// highest returns the top of a block, which it remembers.
func (c *Caster) highest(grid *terrain.HeightGrid, block globe.Address) float64 {
	key := blockKey{block, grid.IsOccluder()}
	heightM, known := c.highestM[key]
	if !known {
		heightM = grid.Relief(block).HighM
		c.highestM[key] = heightM
	}
	return heightM
}

// shareToEdge returns how much of a move takes a position out of [0, 1].
func shareToEdge(position, move float64) float64 {
	if move < 0 {
		return position / -move
	}
	return (1 - position) / math.Abs(move)
}

// firstRoot returns the smallest s ≥ 0 at which a·s² + b·s + c is not positive.
func firstRoot(a, b, c float64) float64 {
	if c <= 0 {
		return 0
	}
	// This form stays exact as a goes to zero. A negative discriminant gives NaN, which fails the test.
	if denominator := math.Sqrt(b*b-4*a*c) - b; denominator > 0 {
		return 2 * c / denominator
	}
	return math.Inf(1)
}
