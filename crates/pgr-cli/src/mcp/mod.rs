//! The Model Context Protocol server: its tools, and the transport that carries their calls.

mod tools;
mod transport;

use std::io;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::tools::{INSTRUCTIONS, Offer};
use crate::service::Data;

/// Answers until standard input ends.
pub(crate) async fn converse(data: Arc<Data>) -> io::Result<()> {
    match (Server { data, offers: tools::all() }).serve(transport::Lines::open()?).await {
        Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error.to_string())),
    }
}

struct Server {
    data: Arc<Data>,
    offers: Vec<Offer>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("pgr", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.offers.iter().map(|offer| offer.tool.clone()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let offer = self.offers.iter().find(|offer| offer.tool.name == request.name);
        let call = offer.ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?.call;
        let (data, arguments) = (Arc::clone(&self.data), request.arguments.unwrap_or_default());
        let work = move || call(&data, arguments.into(), &|| !context.ct.is_cancelled());
        let result = tokio::task::spawn_blocking(work).await;
        // A tool's failure is a result, so that the assistant reads it and can mend its call.
        Ok(match result.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
            Ok(reply) => CallToolResult::structured(reply),
            Err(reply) => CallToolResult::structured_error(reply),
        }
        .into())
    }
}
