package gdal

import "math"

// surface reconstructs a continuous height field from a window of cells. Positions are in cells from its corner.
//
// It is bilinear between cell centres, except at a wall. Interpolating across a wall would round off a roof's edge, and
// put the centre of its last cell in the shadow of the rest. So a cell beside a wall is a separate plane, whose slopes
// are limited by minmod (Roe 1986), as in a shock-capturing scheme.
type surface struct {
	columns, rows int
	heightsM      []float32
	// atWall marks the cells beside a wall. It is nil if there are none.
	atWall []bool
}

const (
	// A wall is a second difference of heights that is over minWallM, and more curved than minBendRadiusM allows.
	minWallM       = 1
	minBendRadiusM = 16
	// In coarser cells than this, crags pass that test too. A wall then also needs a nearly level cell beside it.
	maxFineCellM = 2.5
	// Cells coarser than this cannot show a roof.
	maxWallCellM = 12
)

// surfaceBorder is the margin of cells on each side that are read only as neighbours.
const surfaceBorder = 3

func newSurface(heightsM []float32, columns int, cellM float64) *surface {
	s := &surface{columns: columns, rows: len(heightsM) / columns, heightsM: heightsM}
	if cellM <= maxWallCellM {
		s.findWalls(cellM)
	}
	return s
}

func (s *surface) findWalls(cellM float64) {
	limitM := float32(max(minWallM, cellM*cellM/minBendRadiusM))
	isWall := func(breakM, gentlestM float32) bool {
		return breakM > limitM && (cellM <= maxFineCellM || gentlestM < breakM/10)
	}
	h := s.heightsM
	for row := 1; row < s.rows-1; row++ {
		for i := row*s.columns + 1; i < (row+1)*s.columns-1; i++ {
			for _, step := range [...]int{1, s.columns} {
				beforeM, afterM := h[i]-h[i-step], h[i+step]-h[i]
				if !isWall(abs(afterM-beforeM), min(abs(beforeM), abs(afterM))) {
					continue
				}
				if abs(afterM) > abs(beforeM) {
					s.mark(i, i+step)
				} else {
					s.mark(i, i-step)
				}
			}
			// A cell may meet a wall only at its corner.
			below := i + s.columns
			upperM, lowerM := h[i+1]-h[i], h[below+1]-h[below]
			acrossM := min(abs(h[below]-h[i]), abs(h[below+1]-h[i+1]))
			if isWall(abs(upperM-lowerM), min(abs(upperM), abs(lowerM))+acrossM) {
				s.mark(i, i+1, below, below+1)
			}
		}
	}
}

func (s *surface) mark(cells ...int) {
	if s.atWall == nil {
		s.atWall = make([]bool, len(s.heightsM))
	}
	for _, cell := range cells {
		s.atWall[cell] = true
	}
}

func (s *surface) contains(x, y float64) bool {
	const border = surfaceBorder - 1
	return x >= border && y >= border && x < float64(s.columns-border) && y < float64(s.rows-border)
}

// heightM samples the surface. It is NaN in a no-data cell.
func (s *surface) heightM(x, y float64) float32 {
	column, row := int(x), int(y)
	i := row*s.columns + column
	own := s.heightsM[i]
	if isNaN(own) {
		return nan
	}
	if s.atWall == nil || !s.atWall[i] {
		return s.bilinearM(x, y)
	}
	eastM := minmod(own-s.heightsM[i-1], s.heightsM[i+1]-own)
	southM := minmod(own-s.heightsM[i-s.columns], s.heightsM[i+s.columns]-own)
	return own + eastM*float32(x-float64(column)-0.5) + southM*float32(y-float64(row)-0.5)
}

// minmod returns the gentler of two slopes, or 0 if their signs differ.
func minmod(a, b float32) float32 {
	switch {
	case a > 0 && b > 0:
		return min(a, b)
	case a < 0 && b < 0:
		return max(a, b)
	}
	return 0
}

// bilinearM interpolates those of the four nearest cells that have data. It is NaN if none has.
func (s *surface) bilinearM(x, y float64) float32 {
	left, top := int(x-0.5), int(y-0.5)
	u, v := x-0.5-float64(left), y-0.5-float64(top)
	upper, lower := s.heightsM[top*s.columns+left:], s.heightsM[(top+1)*s.columns+left:]
	weights := [...]float64{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}
	var sumM, total float64
	for i, heightM := range [...]float32{upper[0], upper[1], lower[0], lower[1]} {
		if !isNaN(heightM) {
			sumM += weights[i] * float64(heightM)
			total += weights[i]
		}
	}
	return float32(sumM / total)
}

// extrapolateM extends the heights up to reachCells past the edge of the data. Without that, interpolation between a
// tile's pixels would lose the terrain before it reached the edge.
func (s *surface) extrapolateM(x, y, reachCells float64) float32 {
	reachCells = min(reachCells, surfaceBorder-1.5)
	nearest := -1
	nearestDistance := math.Inf(1)
	for row := int(y - reachCells); row <= int(y+reachCells); row++ {
		for column := int(x - reachCells); column <= int(x+reachCells); column++ {
			if isNaN(s.heightsM[row*s.columns+column]) {
				continue
			}
			if distance := math.Hypot(float64(column)+0.5-x, float64(row)+0.5-y); distance < nearestDistance {
				nearest = row*s.columns + column
				nearestDistance = distance
			}
		}
	}
	if nearest < 0 {
		return nan
	}
	if heightM := s.bilinearM(x, y); !isNaN(heightM) && (s.atWall == nil || !s.atWall[nearest]) {
		return heightM
	}
	return s.heightsM[nearest]
}
