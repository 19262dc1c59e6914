package footprints

import (
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const batchFeatures = 1024

// collector parses features in batches on every core, and keeps their order.
type collector struct {
	options Options
	layer   Layer
	workers errgroup.Group
	batches []*Table
	texts   [][]byte
	failed  atomic.Bool
}

func newCollector(options Options, layer Layer) *collector {
	c := &collector{options: options, layer: layer}
	c.workers.SetLimit(runtime.NumCPU())
	return c
}

// add queues a feature's JSON. It returns false once a batch has failed, so that the caller can stop reading.
func (c *collector) add(text []byte) bool {
	c.texts = append(c.texts, text)
	if len(c.texts) == batchFeatures {
		c.dispatch()
	}
	return !c.failed.Load()
}

func (c *collector) dispatch() {
	b := newTable(c.options, c.layer, len(c.texts))
	texts := c.texts
	first := len(c.batches)*batchFeatures + 1
	c.batches = append(c.batches, b)
	c.texts = nil
	c.workers.Go(func() error {
		for i, text := range texts {
			if err := b.add(first+i, text); err != nil {
				b.err = fmt.Errorf("feature %d: %w", first+i, err)
				c.failed.Store(true)
				break
			}
		}
		return nil
	})
}

// finish waits for the batches, and returns their features in one table, with the first error in the file's order.
func (c *collector) finish() (*Table, error) {
	c.dispatch()
	_ = c.workers.Wait() // each batch keeps its own error
	all := newTable(c.options, c.layer, len(c.batches)*batchFeatures)
	for _, b := range c.batches {
		all.join(b)
	}
	return all, all.err
}
