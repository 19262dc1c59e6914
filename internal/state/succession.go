package state

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
	"gnomon/study/spec"
)

// identity is what tells a drawn building, a tree or a model from the others in its list.
type identity struct {
	name  string
	place mgl64.Vec2
}

func (s *State) identities(kind scene.Kind) (all []identity) {
	switch kind {
	case scene.KindDrawn:
		for _, building := range s.Buildings {
			var sum mgl64.Vec2
			for _, corner := range building.Outline() {
				sum = sum.Add(corner)
			}
			all = append(all, identity{building.Name, sum})
		}
	case scene.KindTree:
		for _, tree := range s.Trees {
			all = append(all, identity{tree.Name, mgl64.Vec2{tree.Lon, tree.Lat}})
		}
	case scene.KindModel:
		for _, model := range s.Models {
			all = append(all, identity{model.FileName(), mgl64.Vec2{model.Lon, model.Lat}})
		}
	}
	return all
}

// successor returns where an entry is once its list has been replaced, or -1. An entry that keeps its
// index may have been renamed or moved, but one that has neither its name nor its place is another.
func successor(before, after []identity, index int) int {
	was := before[index]
	sameLength := len(after) == len(before)
	if sameLength && after[index] == was {
		return index
	}
	if found := slices.Index(after, was); found >= 0 || !sameLength {
		return found
	}
	if is := after[index]; !slices.Contains(before, is) && (is.name == was.name || is.place == was.place) {
		return index
	}
	return -1
}

// followed returns an anchor that names its thing as a new list has it.
func followed(a spec.Anchor, before, after []identity) spec.Anchor {
	isCurrent := a.Count == len(before) && a.Index < a.Count && (a.Name == "" || a.Name == before[a.Index].name)
	if !isCurrent || slices.Equal(before, after) {
		return a
	}
	index := successor(before, after, a.Index)
	if index < 0 {
		a.Count = 0 // whatever takes its slot is another
		return a
	}
	a.Index, a.Count = index, len(after)
	a.SizeM = 0
	a.Name = after[index].name
	if len(a.Name) > MaxNameBytes || countNamed(after, a.Name) > 1 {
		a.Name = ""
	}
	return a
}

func countNamed(entries []identity, name string) (count int) {
	for _, entry := range entries {
		if entry.name == name {
			count++
		}
	}
	return count
}

// followAnchors keeps the points on their things through a change of some fields. Points that the change gives are as given.
func (s *State) followAnchors(before *State, fields Fields) {
	for kind, list := range map[scene.Kind]string{scene.KindDrawn: "buildings", scene.KindTree: "trees", scene.KindModel: "models"} {
		if fields[list] == nil || s.Spot == nil && len(s.Points) == 0 {
			continue
		}
		was, is := before.identities(kind), s.identities(kind)
		if fields["spot"] == nil && s.Spot != nil && s.Spot.On.Kind == kind {
			s.Spot = new(*s.Spot)
			s.Spot.On = followed(s.Spot.On, was, is)
		}
		if fields["points"] != nil {
			continue
		}
		s.Points = slices.Clone(s.Points)
		for i, point := range s.Points {
			if point.On.Kind == kind {
				s.Points[i].On = followed(point.On, was, is)
			}
		}
	}
}
