package frame

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/render"
	"gnomon/internal/render/pass"
	"gnomon/shadows"
)

// FreezeOutlines outlines the frame's receivers, and each cascade's slice and bounds, for the frusta view.
func (b *Builder) FreezeOutlines() {
	for _, box := range b.Visible.Boxes()[0] {
		b.addEdges(box.Corners(), -1)
	}
	setup := &b.ShadowViews[render.Main].Cascades
	inFrustum := func(at mgl64.Vec3) mgl64.Vec3 { return b.View.Eye.Add(b.View.Through(at[0], at[1]).Mul(at[2])) }
	canvas := shadows.Range{Low: -1, High: 1}
	for i, cascade := range setup.Cascades {
		b.addEdges(corners(shadows.Bounds{X: canvas, Y: canvas, Z: cascade.Depths}, inFrustum), i)
		b.addEdges(corners(cascade.Box, setup.Light.World), i)
	}
}

// addEdges joins the corners whose indices differ in one bit.
func (b *Builder) addEdges(corners [8]mgl64.Vec3, cascade int) {
	for from := range corners {
		for bit := 1; bit < len(corners); bit *= 2 {
			if from&bit == 0 {
				b.Outlines = append(b.Outlines, pass.Line{From: corners[from], To: corners[from|bit], Cascade: cascade})
			}
		}
	}
}

func corners(box shadows.Bounds, toWorld func(mgl64.Vec3) mgl64.Vec3) (corners [8]mgl64.Vec3) {
	end := func(r shadows.Range, index int) float64 { return [...]float64{r.Low, r.High}[index%2] }
	for i := range corners {
		corners[i] = toWorld(mgl64.Vec3{end(box.X, i), end(box.Y, i/2), end(box.Z, i/4)})
	}
	return corners
}
