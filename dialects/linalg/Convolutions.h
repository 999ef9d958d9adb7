//===- Convolutions.h - The layouts of convolutions and pools ---*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_CONVOLUTIONS_H
#define PASSFUZZ_DIALECTS_LINALG_CONVOLUTIONS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz::dialects::linalg {

/// Each letter is a loop. In the image, D, H and W are the outputs d, h and w
/// under the kernel's q, r and s.
struct Convolution {
  StringRef name, image, kernel, result;

  bool isPool() const { return name.contains("pooling"); }
  bool isDepthwise() const { return name.contains("depthwise"); }
  bool isQuantized() const { return name.ends_with("_q"); }
  bool needsIntegers() const {
    return isQuantized() || name.ends_with("unsigned");
  }
  /// The ops without channels have no strides or dilations either.
  bool hasSteps() const { return image.contains('c'); }
};

inline constexpr Convolution convolutions[] = {
    {"linalg.conv_1d", "W", "s", "w"},
    {"linalg.conv_2d", "HW", "rs", "hw"},
    {"linalg.conv_3d", "DHW", "qrs", "dhw"},
    {"linalg.conv_1d_nwc_wcf", "nWc", "scf", "nwf"},
    {"linalg.conv_1d_ncw_fcw", "ncW", "fcs", "nfw"},
    {"linalg.conv_2d_nhwc_hwcf", "nHWc", "rscf", "nhwf"},
    {"linalg.conv_2d_nhwc_hwcf_q", "nHWc", "rscf", "nhwf"},
    {"linalg.conv_2d_nhwc_fhwc", "nHWc", "frsc", "nhwf"},
    {"linalg.conv_2d_nhwc_fhwc_q", "nHWc", "frsc", "nhwf"},
    {"linalg.conv_2d_nchw_fchw", "ncHW", "fcrs", "nfhw"},
    {"linalg.conv_2d_nchw_fchw_q", "ncHW", "fcrs", "nfhw"},
    {"linalg.conv_2d_ngchw_fgchw", "ngcHW", "fgcrs", "ngfhw"},
    {"linalg.conv_2d_ngchw_gfchw", "ngcHW", "gfcrs", "ngfhw"},
    {"linalg.conv_2d_ngchw_gfchw_q", "ngcHW", "gfcrs", "ngfhw"},
    {"linalg.conv_2d_nhwgc_gfhwc", "nHWgc", "gfrsc", "nhwgf"},
    {"linalg.conv_2d_nhwgc_gfhwc_q", "nHWgc", "gfrsc", "nhwgf"},
    {"linalg.conv_3d_ndhwc_dhwcf", "nDHWc", "qrscf", "ndhwf"},
    {"linalg.conv_3d_ndhwc_dhwcf_q", "nDHWc", "qrscf", "ndhwf"},
    {"linalg.conv_3d_ncdhw_fcdhw", "ncDHW", "fcqrs", "nfdhw"},
    {"linalg.depthwise_conv_1d_nwc_wc", "nWc", "sc", "nwc"},
    {"linalg.depthwise_conv_1d_ncw_cw", "ncW", "cs", "ncw"},
    {"linalg.depthwise_conv_1d_nwc_wcm", "nWc", "scm", "nwcm"},
    {"linalg.depthwise_conv_2d_nhwc_hwc", "nHWc", "rsc", "nhwc"},
    {"linalg.depthwise_conv_2d_nhwc_hwc_q", "nHWc", "rsc", "nhwc"},
    {"linalg.depthwise_conv_2d_nchw_chw", "ncHW", "crs", "nchw"},
    {"linalg.depthwise_conv_2d_nhwc_hwcm", "nHWc", "rscm", "nhwcm"},
    {"linalg.depthwise_conv_2d_nhwc_hwcm_q", "nHWc", "rscm", "nhwcm"},
    {"linalg.depthwise_conv_3d_ndhwc_dhwc", "nDHWc", "qrsc", "ndhwc"},
    {"linalg.depthwise_conv_3d_ncdhw_cdhw", "ncDHW", "cqrs", "ncdhw"},
    {"linalg.depthwise_conv_3d_ndhwc_dhwcm", "nDHWc", "qrscm", "ndhwcm"},
    {"linalg.pooling_nwc_sum", "nWc", "s", "nwc"},
    {"linalg.pooling_nwc_max", "nWc", "s", "nwc"},
    {"linalg.pooling_nwc_max_unsigned", "nWc", "s", "nwc"},
    {"linalg.pooling_nwc_min", "nWc", "s", "nwc"},
    {"linalg.pooling_nwc_min_unsigned", "nWc", "s", "nwc"},
    {"linalg.pooling_ncw_sum", "ncW", "s", "ncw"},
    {"linalg.pooling_ncw_max", "ncW", "s", "ncw"},
    {"linalg.pooling_nhwc_sum", "nHWc", "rs", "nhwc"},
    {"linalg.pooling_nhwc_max", "nHWc", "rs", "nhwc"},
    {"linalg.pooling_nhwc_max_unsigned", "nHWc", "rs", "nhwc"},
    {"linalg.pooling_nhwc_min", "nHWc", "rs", "nhwc"},
    {"linalg.pooling_nhwc_min_unsigned", "nHWc", "rs", "nhwc"},
    {"linalg.pooling_nchw_sum", "ncHW", "rs", "nchw"},
    {"linalg.pooling_nchw_max", "ncHW", "rs", "nchw"},
    {"linalg.pooling_ndhwc_sum", "nDHWc", "qrs", "ndhwc"},
    {"linalg.pooling_ndhwc_max", "nDHWc", "qrs", "ndhwc"},
    {"linalg.pooling_ndhwc_min", "nDHWc", "qrs", "ndhwc"}};

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_CONVOLUTIONS_H
