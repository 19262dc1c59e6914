package raycast

import (
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// A block of a level is 2^level cells wide. A ray starts at the level that is quickest in mountains.
const firstLevel, startLevel, lastLevel = 2, 4, 7

// block bounds some cells: their height, and how much they gain over one cell going east, west, south and north.
type block struct {
	highM  float32
	risesM [4]float32
}

// mipmap is the maximum mipmap of a height grid (Tevs et al. 2008), extended with slopes. A ray skips a block that is
// lower than the ray or, if the ray is above the ground where it enters, one that is less steep.
type mipmap struct {
	heightsM []float32
	levels   [lastLevel + 1][]block
}

// mipmapBytes is about the memory of one mipmap.
const mipmapBytes = 120 << 10

// blocksAcross counts the cells of the grid's border too.
func blocksAcross(level uint) int { return globe.TileCells>>level + 1 }

func newMipmap(grid *terrain.HeightGrid) *mipmap {
	m := &mipmap{heightsM: grid.HeightsM}
	none := float32(math.Inf(-1))
	empty := []block{{none, [4]float32{none, none, none, none}}}
	for level := uint(firstLevel); level <= lastLevel; level++ {
		m.levels[level] = slices.Repeat(empty, blocksAcross(level)*blocksAcross(level))
	}
	for row := range terrain.GridSide - 1 {
		north := grid.HeightsM[row*terrain.GridSide:][:terrain.GridSide]
		south := grid.HeightsM[(row+1)*terrain.GridSide:][:terrain.GridSide]
		for column := range terrain.GridSide - 1 {
			b := m.block(firstLevel, column>>firstLevel, row>>firstLevel)
			nw, ne, sw, se := north[column], north[column+1], south[column], south[column+1]
			b.include(higher(nw, ne), ne-nw, nw-ne, sw-nw, nw-sw)
			b.include(higher(sw, se), se-sw, sw-se, se-ne, ne-se)
		}
	}
	for level := uint(firstLevel); level < lastLevel; level++ {
		for i, b := range m.levels[level] {
			parent := m.block(level+1, i%blocksAcross(level)/2, i/blocksAcross(level)/2)
			parent.include(b.highM, b.risesM[0], b.risesM[1], b.risesM[2], b.risesM[3])
		}
	}
	return m
}

// The masks on level, here and below, spare the compiler a check for oversized shifts.
func (m *mipmap) block(level uint, x, y int) *block {
	return &m.levels[level][y*blocksAcross(level&63)+x]
}

func (b *block) include(highM, eastM, westM, southM, northM float32) {
	r := &b.risesM
	b.highM = higher(b.highM, highM)
	r[0], r[1], r[2], r[3] = higher(r[0], eastM), higher(r[1], westM), higher(r[2], southM), higher(r[3], northM)
}

// higher, greater and lower are cheaper than max and min, which must handle NaN, and are calls in WebAssembly.
func higher(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func lower(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// isBelow reports whether a segment that enters above the ground, and is no lower than lowM, stays above the block.
func (b *block) isBelow(lowM float64, s *segment, cellsPerMap float64) bool {
	return lowM > float64(b.highM) || b.maxRiseM(s, cellsPerMap) < s.riseM
}

// maxRiseM is what the ground would gain along a whole segment, if it were all as steep as the block's steepest.
func (b *block) maxRiseM(s *segment, cellsPerMap float64) float64 {
	return (float64(b.risesM[s.west&1])*s.absX + float64(b.risesM[2+s.north&1])*s.absY) * cellsPerMap
}

// nudgeCells carries a ray over the edge that it stopped at.
const nudgeCells = 1e-6

// hits marches a segment between two shares of its length. The column, row and height are those at share 0.
func (m *mipmap) hits(column, row, heightM float64, s *segment, cellsPerMap, share, end float64) bool {
	across, down := s.x*cellsPerMap, s.y*cellsPerMap
	perColumn, perRow := s.perX/cellsPerMap, s.perY/cellsPerMap
	east, south := 1-s.west, 1-s.north
	nudgedColumn, nudgedRow := column+math.Copysign(nudgeCells, across), row+math.Copysign(nudgeCells, down)
	for level := uint(startLevel); share < end; {
		i, j := int(nudgedColumn+across*share), int(nudgedRow+down*share)
		// Descend until a block can be skipped or a cell is reached. On leaving a parent block, go up a level.
		for {
			x, y := i>>(level&63), j>>(level&63)
			edge := x + east
			exit := (float64(edge<<(level&63)) - column) * perColumn
			if other := (float64((y+south)<<(level&63)) - row) * perRow; other < exit {
				exit, edge = other, y+south
			}
			if exit > end {
				exit = end
			}
			if level == 0 {
				u, v := column+across*share-float64(i), row+down*share-float64(j)
				if m.hitsCell(i, j, u, v, heightM+s.riseM*share, across, down, s.riseM, exit-share) {
					return true
				}
				share = exit
				if edge&(1<<firstLevel-1) == 0 {
					level = firstLevel
				}
				break
			}
			if m.block(level, x, y).isBelow(heightM+s.riseM*share+s.sinkM*(exit-share), s, cellsPerMap) {
				share = exit
				if edge&1 == 0 && level < lastLevel {
					level++
				}
				break
			}
			level--
			if level < firstLevel {
				level = 0
			}
		}
	}
	return false
}

// cell returns the terms of a bilinear cell.
func (m *mipmap) cell(column, row int) (northWest, eastM, southM, twistM float64) {
	heightsM := m.heightsM[row*terrain.GridSide+column:][:terrain.GridSide+2]
	northWest = float64(heightsM[0])
	eastM, southM = float64(heightsM[1])-northWest, float64(heightsM[terrain.GridSide])-northWest
	return northWest, eastM, southM, float64(heightsM[terrain.GridSide+1]) - northWest - eastM - southM
}

// bendM returns how much the ground's rises over a cell change at a sample, going east and going south together.
func (m *mipmap) bendM(column, row int) float64 {
	const side = terrain.GridSide
	i := min(max(row, 1), side-2)*side + min(max(column, 1), side-2)
	h := m.heightsM
	return math.Abs(float64(h[i-1]+h[i+1]-2*h[i])) + math.Abs(float64(h[i-side]+h[i+side]-2*h[i]))
}

// hitsCell solves the quadratic of a ray's height over a bilinear cell, which it enters at the fractions u and v.
func (m *mipmap) hitsCell(column, row int, u, v, heightM, across, down, riseM, length float64) bool {
	northWest, eastM, southM, twistM := m.cell(column, row)
	eastM += twistM * v
	a, b, c := -twistM*across*down, riseM-eastM*across-(southM+twistM*u)*down, heightM-northWest-eastM*u-southM*v
	return c+(b+a*length)*length <= 0 || b*b >= 4*a*c && b < 0 && -b < 2*a*length
}

// clears reports whether a segment stays above every block of an area, which is given in columns and rows.
func (m *mipmap) clears(cells globe.Area, lowM float64, s *segment, cellsPerMap float64) bool {
	level := uint(firstLevel)
	for level < lastLevel && int(cells.Right-cells.Left+cells.Bottom-cells.Top)>>level > 12 {
		level++
	}
	for y := int(cells.Top) >> level; y <= int(cells.Bottom)>>level; y++ {
		for x := int(cells.Left) >> level; x <= int(cells.Right)>>level; x++ {
			if !m.block(level, x, y).isBelow(lowM, s, cellsPerMap) {
				return false
			}
		}
	}
	return true
}
