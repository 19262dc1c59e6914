// Package polygon makes and clips convex polygons in a plane.
package polygon

import (
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"
)

// leftOf is positive when a point lies to the left of the line from a to b.
func leftOf(a, b, point mgl64.Vec2) float64 {
	return (b[0]-a[0])*(point[1]-a[1]) - (b[1]-a[1])*(point[0]-a[0])
}

// ConvexHull runs anticlockwise (Andrew 1979). It reorders the points.
func ConvexHull(points []mgl64.Vec2) (hull []mgl64.Vec2) {
	sort.SliceStable(points, func(i, j int) bool { return slices.Compare(points[i][:], points[j][:]) < 0 })
	for range 2 {
		start := len(hull)
		for _, point := range points {
			for len(hull) >= start+2 && leftOf(hull[len(hull)-2], hull[len(hull)-1], point) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, point)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}

// ClipConvex returns the part of a polygon inside an anticlockwise convex one (Sutherland and Hodgman 1974).
func ClipConvex(polygon, window []mgl64.Vec2) []mgl64.Vec2 {
	for i, a := range window {
		b := window[(i+1)%len(window)]
		var kept []mgl64.Vec2
		for j, from := range polygon {
			to := polygon[(j+1)%len(polygon)]
			fromSide, toSide := leftOf(a, b, from), leftOf(a, b, to)
			if fromSide >= 0 {
				kept = append(kept, from)
			}
			if fromSide*toSide < 0 {
				kept = append(kept, from.Add(to.Sub(from).Mul(fromSide/(fromSide-toSide))))
			}
		}
		polygon = kept
	}
	return polygon
}
