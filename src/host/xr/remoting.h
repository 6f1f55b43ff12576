// The network link of the Holographic Remoting runtime. The runtime owns the sockets.
#pragma once

#include "host/xr/remoting_abi.h"
#include "host/xr/remoting_options.h"
#include "host/xr/runtime.h"

typedef enum Link {
    LINK_DOWN,
    LINK_COMING, // Connecting or listening.
    LINK_UP,
} Link;

// Starts as zero.
typedef struct Remoting {
    PFN_xrRemotingSetContextPropertiesMSFT set_properties;
    PFN_xrRemotingConnectMSFT connect;
    PFN_xrRemotingListenMSFT listen;
    PFN_xrRemotingDisconnectMSFT disconnect;
    PFN_xrRemotingGetConnectionStateMSFT get_state;

    Link link;      // As of the last poll or start.
    bool has_ended; // A try or a connection has ended since the last start, for this reason:
    int32_t reason;
    double started_at;
    bool lacks_codec; // The last start failed for that.
} Remoting;

bool xr_remoting_open(Remoting *remoting, const Runtime *runtime, Error *error);
// Disconnects, or stops listening. It may follow a failed open, or none.
void xr_remoting_close(Remoting *remoting, const Runtime *runtime);

// Begins to connect or listen, unless the last poll found the runtime still at it.
bool xr_remoting_start(Remoting *remoting, const Runtime *runtime, const RemotingOptions *options,
                       bool streams_depth, Error *error);
// For when there is no session: reads the instance's events, and then the state of the link.
bool xr_remoting_poll(Remoting *remoting, Runtime *runtime, Error *error);
// For a session, which reads the events itself. True if this one says that the link is gone.
bool xr_remoting_hear(Remoting *remoting, const XrEventDataBuffer *event);
