// imcl: image computing on any OpenCL device. This header includes all the others.
//
// Every call keeps the same manners:
// - An operation takes inputs, then outputs, then one params struct. NULL params mean the defaults;
//   your own start from the struct's _DEFAULTS.
// - A call that can fail returns an imcl_status and leaves every object usable.
// - Operations on device images enqueue their work and return, unless they say that they wait.
// - Distances, labels, statistics, Gaussians, lookups and LUTs take wrapped host images that do not
//   fit the device in slabs. The others refuse them, with the bytes that they need.
// - A context and its images may be used from several threads, and released in any order.
#ifndef IMCL_H
#define IMCL_H

#include "imcl/compare.h"
#include "imcl/context.h"
#include "imcl/contours.h"
#include "imcl/convert.h"
#include "imcl/device.h"
#include "imcl/distance.h"
#include "imcl/fusion.h"
#include "imcl/gaussian.h"
#include "imcl/image.h"
#include "imcl/kernel.h"
#include "imcl/label.h"
#include "imcl/layout.h"
#include "imcl/lut.h"
#include "imcl/morphology.h"
#include "imcl/outlines.h"
#include "imcl/profile.h"
#include "imcl/pyramid.h"
#include "imcl/resample.h"
#include "imcl/selection.h"
#include "imcl/statistics.h"
#include "imcl/status.h"
#include "imcl/table.h"
#include "imcl/threshold.h"
#include "imcl/tuning.h"
#include "imcl/watershed.h"

#endif
