package raycast

import (
	"math"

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

// mipmap is a grid's blocks (Tevs et al. 2008). A ray passes one that is
// lower than itself or, if it is above the ground now, one that is less steep.
type mipmap struct {
	heightsM []float32
	levels   [lastLevel + 1][]block
}

// mipmapBytes is about the memory that one holds.
const mipmapBytes = 120 << 10

// blocksAcross counts the cells of the grid's border too.
func blocksAcross(level uint) int { return globe.TileCells>>level + 1 }

func newMipmap(grid *terrain.HeightGrid) *mipmap {
	m, none := &mipmap{heightsM: grid.HeightsM}, float32(math.Inf(-1))
	for level := uint(firstLevel); level <= lastLevel; level++ {
		m.levels[level] = make([]block, blocksAcross(level)*blocksAcross(level))
		for i := range m.levels[level] {
			m.levels[level][i] = block{none, [4]float32{none, none, none, none}}
		}
	}
	for row := range terrain.GridSide - 1 {
		north, south := grid.HeightsM[row*terrain.GridSide:][:terrain.GridSide], grid.HeightsM[(row+1)*terrain.GridSide:][:terrain.GridSide]
		for column := range terrain.GridSide - 1 {
			b := &m.levels[firstLevel][row>>firstLevel*blocksAcross(firstLevel)+column>>firstLevel]
			northWest, northEast, southWest, southEast := north[column], north[column+1], south[column], south[column+1]
			b.include(higher(northWest, northEast), northEast-northWest, northWest-northEast, southWest-northWest, northWest-southWest)
			b.include(higher(southWest, southEast), southEast-southWest, southWest-southEast, southEast-northEast, northEast-southEast)
		}
	}
	for level := uint(firstLevel); level < lastLevel; level++ {
		for i, b := range m.levels[level] {
			above := &m.levels[level+1][i/blocksAcross(level)/2*blocksAcross(level+1)+i%blocksAcross(level)/2]
			above.include(b.highM, b.risesM[0], b.risesM[1], b.risesM[2], b.risesM[3])
		}
	}
	return m
}

func (b *block) include(highM, eastM, westM, southM, northM float32) {
	r := &b.risesM
	b.highM, r[0], r[1], r[2], r[3] = higher(b.highM, highM), higher(r[0], eastM), higher(r[1], westM), higher(r[2], southM), higher(r[3], northM)
}

// higher is cheaper than max, which must handle NaN, and is a call in WebAssembly.
func higher(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

// passes reports whether a ray that is above the ground, and no lower than lowM, stays so over the block.
func (b *block) passes(lowM float64, c *chord, cellsPerMap float64) bool {
	return lowM > float64(b.highM) || (float64(b.risesM[c.west&1])*c.across+float64(b.risesM[2+c.north&1])*c.down)*cellsPerMap < c.riseM
}

// nudgeCells carries a ray over the edge that it stopped at.
const nudgeCells = 1e-6

// meets follows a chord between two shares of its length. At share 0 it would be at a column, a row and a height.
func (m *mipmap) meets(column, row, heightM float64, c *chord, cellsPerMap, share, end float64) bool {
	across, down := c.x*cellsPerMap, c.y*cellsPerMap
	perColumn, perRow := c.perX/cellsPerMap, c.perY/cellsPerMap
	east, south := 1-c.west, 1-c.north
	nudgedColumn, nudgedRow := column+math.Copysign(nudgeCells, across), row+math.Copysign(nudgeCells, down)
	for level := uint(startLevel); share < end; {
		i, j := int(nudgedColumn+across*share), int(nudgedRow+down*share)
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
				if m.meetsCell(i, j, column+across*share-float64(i), row+down*share-float64(j), heightM+c.riseM*share, across, down, c.riseM, exit-share) {
					return true
				}
				if share = exit; edge&(1<<firstLevel-1) == 0 {
					level = firstLevel
				}
				break
			}
			if m.levels[level][y*blocksAcross(level&63)+x].passes(heightM+c.riseM*share+c.sinkM*(exit-share), c, cellsPerMap) {
				if share = exit; edge&1 == 0 && level < lastLevel {
					level++
				}
				break
			}
			if level--; level < firstLevel {
				level = 0
			}
		}
	}
	return false
}

// meetsCell solves the quadratic of a ray's height over bilinear ground, from fractions u and v of a cell.
func (m *mipmap) meetsCell(column, row int, u, v, heightM, across, down, riseM, length float64) bool {
	heightsM := m.heightsM[row*terrain.GridSide+column:][:terrain.GridSide+2]
	northWest := float64(heightsM[0])
	eastM, southM := float64(heightsM[1])-northWest, float64(heightsM[terrain.GridSide])-northWest
	twistM := float64(heightsM[terrain.GridSide+1]) - northWest - eastM - southM
	eastM += twistM * v
	a, b, c := -twistM*across*down, riseM-eastM*across-(southM+twistM*u)*down, heightM-northWest-eastM*u-southM*v
	return c+(b+a*length)*length <= 0 || b*b >= 4*a*c && b < 0 && -b < 2*a*length
}

// clears reports whether a chord passes every block of an area, given in columns and rows.
func (m *mipmap) clears(cells globe.Area, lowM float64, c *chord, cellsPerMap float64) bool {
	level := uint(firstLevel)
	for level < lastLevel && int(cells.Right-cells.Left+cells.Bottom-cells.Top)>>level > 12 {
		level++
	}
	for y := int(cells.Top) >> level; y <= int(cells.Bottom)>>level; y++ {
		for x := int(cells.Left) >> level; x <= int(cells.Right)>>level; x++ {
			if !m.levels[level][y*blocksAcross(level)+x].passes(lowM, c, cellsPerMap) {
				return false
			}
		}
	}
	return true
}
