package source

import (
	"gnomon/globe"
	"gnomon/study"
)

// coverage returns where the user's terrain and buildings lie. The demo is not theirs.
func (o *opener) coverage(showsDemo bool) study.Coverage {
	if showsDemo {
		return study.Coverage{}
	}
	corners := make([]globe.Place, len(o.footprints))
	for i := range o.footprints {
		corner := o.footprints[i].Polygons[0][0][0]
		corners[i] = globe.Place{Lon: corner[0], Lat: corner[1]}
	}
	return study.Coverage{
		Terrain:   o.seen[terrainRank],
		Buildings: append(study.AreasAround(corners), o.seen[buildingsRank]...),
	}
}
